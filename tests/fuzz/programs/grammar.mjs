// The language of generated programs. To aim at a new optimization, add a line.
//
// Each line of a rule is one alternative, in which:
//   $rule          is an expansion of that rule;
//   $rule<...>     the same, with more in scope: `a:int` is ~a as a variable of that kind, and
//                  `a::int` one that is not to be assigned; `*8` says that it runs up to 8 times;
//                  `loop=a` and `label=a` allow jumps to ~a; `function` begins a new function, which
//                  may be a `+generator` or `+async`; `+caught` is inside a `try`;
//   @int  @@int    is a variable of that kind, or one that may be assigned;
//   =a             after any of those, also calls the result ~a;
//   ~a             is a fresh name, the same throughout the line;
//   '$\{...}'      is a template literal;
//   ?sloppy        at the start, allows the line only in such a place.
// A rule's first line is its simplest, and ends the expansion.
//
// Kinds are only what a value usually is: `surprise` and `hazard` break them. Every program ends,
// and none lets a string or an array double: at most one side of a kept `+` may be a string.

/** @param {TemplateStringsArray} text */
const lines = (text) => text.raw[0].trim().split(/\s*\n\s*/);
/** @param {TemplateStringsArray} text */
const words = (text) => text.raw[0].trim().split(/\s+/);

/** Rules for tokens, which the shrinker leaves alone. */
export const TOKENS = {
  small: words`1 0 2 3 4 5 7 8`,
  whole: words`1 0 2 3 -1 -2 4 5 7 8 10 16 31 32 33 -7 100 255 256 1000 4095 4096 65535 65536 -65536
    46341 16777216 1073741823 1073741824 -1073741824 2147483646 2147483647 -2147483647 -2147483648`,
  real: words`0.5 -0.5 1.5 2.5 -1.5 0.1 0.25 3.75 -0 0 1 1e10 -1e10 2147483648 -2147483649 4294967295
    4294967296 9007199254740991 9007199254740992 0.49999999999999994 1e300 5e-324 NaN Infinity -Infinity`,
  text: words`"a" "" "b" "x" "7" "12" "abc" "0" "-0" "1.5" "length" "é" "\u20ac" "a,b" "\ud83d\ude00" "Hello"`,
  field: words`x x y y z w`,
  bitop: words`& | ^ << >> >>>`,
  arith: words`- * / % - *`,
  order: words`< <= > >=`,
  equal: words`=== !== == !=`,
  logic: words`&& || ??`,
  step: words`++ --`,
  rounding: words`floor ceil round trunc abs sign fround sqrt clz32`,
  inexact: words`sin cos tan exp log log2 log10 cbrt atan asin acos tanh f16round`,
  extreme: words`min max`,
  type: words`"number" "string" "object" "undefined" "function" "boolean" "bigint" "symbol"`,
  maker: words`Point Base Derived Point Base`,
  view: words`Int32Array Float64Array Uint8Array Float32Array Int8Array Uint8ClampedArray Int16Array
    Uint16Array Uint32Array`,
  integerView: words`Int32Array Uint8Array Int8Array Uint8ClampedArray Int16Array Uint16Array Uint32Array`,
  access: words`Int32 Uint8 Int8 Int16 Uint16 Uint32 Float32 Float64`,
  visitor: words`forEach some every find findIndex findLast findLastIndex`,
  declare: words`let var`,
  pattern: words`/a/ /\d+/ /(.)(.)/ /[a-c]/g /b|7/y /^.?$/u /l+/gi /(a|b)*?c/ /(?<n>\w)\k<n>/
    /\b\w/g /(?<=\d)\D?/ /[^\d]{2,3}/s /,|$/m /(?:)/gu /(\d)?(?!\.)/d`,
  object: words`gObj victim victim objects[1] Point.prototype Base.prototype Object.prototype`,
  array: words`gArr victim victim gList`,
  edge: words`2147483647 2147483648 -2147483648 -2147483649 4294967295 4294967296 0 -1 255 65535`,
  literal: words`1 "s" 0 0.5 -0 "1" "" true false null undefined NaN 2147483648`,
  operator: words`+ + + - * / % & | >>> < <= > >= == === != !==`,
  numberTest: words`Number.isInteger Number.isSafeInteger Number.isFinite Number.isNaN isNaN isFinite`,
  sequence: words`keys values entries`,
  cut: words`slice substring substr`,
  peek: words`charAt charCodeAt codePointAt at`,
  helper: words`plus same alike less times pick`,
  reader: words`at slice indexOf lastIndexOf includes join with toSorted toReversed`,
  changer: words`fill copyWithin reverse sort`,
  finder: words`indexOf lastIndexOf includes startsWith endsWith split`,
  global: words`gInt gNum gAny lexInt`,
};

export const EXPRESSIONS = {
  // Always a number, and usually an int32.
  exact: lines`
    $whole
    $small
    $int $bitop $int
    $int $bitop $whole
    $num $bitop $small
    ($int + $int) | 0
    ($int - $int) | 0
    ($int * $int) | 0
    ($int * $whole + $int) $bitop $small
    ($int + $int + $int) >>> 0
    ($int / $int) | 0
    ($int / $whole) | 0
    ($int % $int) | 0
    ($int >>> 0) % $whole
    (($int >>> 0) / ($int >>> 0)) >>> 0
    (@int=a << $small) | (~a >>> (32 - $small))
    (@int=a << 5) | (~a >>> 27)
    ($int >> $small) & $whole
    ($int << 24) >> 24
    $int & ~ $int
    $int - $int
    $int - $small
    $int * $small
    ($int & 255) * ($int & 255)
    ($int >> 16) * $whole
    $int % $whole
    $int % $int
    -$int
    ~ $int
    ~ ~ $num
    +$test
    $test - $test
    Math.imul($int, $int)
    Math.$extreme($int, $int)
    Math.$rounding($int)
    Math.floor($int / $whole)
    Math.abs($int) % $whole
    @int=a * ~a
    $bounded $arith $bounded
    $bounded * $bounded + $bounded
    $bounded $bitop $bounded
    Math.$extreme($int, $whole, $int)
    Math.imul($num, $num)
    parseInt($num)
    parseInt($int / $whole)
    parseInt($str, 16)
    $str.charCodeAt($int)
    $str.search($pattern)
    view.get$access($offset, $value) | 0
    @typed.byteLength
    Object.keys($obj).length
    @@int$step
    $step@@int
    $arr.length
    $typed.length
    $str.length
    $str.charCodeAt($index)
    $str.codePointAt($index) | 0
    $str.indexOf($short)
    $arr.indexOf($value)
    $arr.lastIndexOf($value)
    $arr.findIndex((~a) => $test<function a:int *8>)
    parseInt($value)
    parseInt($num, 10)
    @map.size + @set.size
    Number(BigInt.asIntN(32, $big))
    poke($victim)
    ?arguments arguments.length`,
  // An int32 while the code warms, and then perhaps -0.
  zero: lines`
    (@count & 1) * (round > $late ? -3 : 3)
    ($int & 1) * ($seldom ? -1 : $small)
    (round > $late ? -@count - 2 : @count) % 2
    $zero + $zero
    Math.$extreme($zero, $small)
    $test ? $zero : 1`,
  // A number whose range the compiler can work out.
  bounded: lines`
    $whole
    @count
    $int & $whole
    $int % $whole
    $int >> $small
    $int >>> $whole
    Math.min(Math.max($int, $whole), $whole)
    Math.$extreme($bounded, $bounded)
    Math.abs($bounded)
    Math.clz32($int)
    @int=a < 0 ? -~a : ~a
    @int=a $order $whole ? ~a : $whole
    $test ? $whole : $whole
    $bounded + $bounded
    $bounded - $bounded
    $bounded * $small
    $bounded << $small
    $int + $int
    -$bounded
    @arr.length
    @typed[@count & 3] | 0
    @str.charCodeAt(0) | 0`,
  int: lines`
    @int
    @int
    @int
    @int
    @count
    $exact
    $exact
    $exact
    $int + $exact
    $exact + $int
    $int + $small
    @count + $whole
    $test ? $int : $int
    choose($test, $int, $int)
    ((~a) => ~a ? $int<function a::bit> : $int<function a::bit>)($test)
    ((~a) => $int<function a::obj>)($obj)
    ((~a) => $int<function a::arr>)($arr)
    ((~a) => $int<function a::any>)($value)
    @int=a $order @int=b ? ~a : ~b
    @@int = $int
    @@int += $exact
    $obj.$field
    @obj.$field
    @arr[$index]
    @typed[$index]
    $call
    $fn($int, $int)`,
  // Always a number.
  float: lines`
    $real
    $exact
    $num $arith $num
    $num $arith $num
    $num $arith $real
    $int / $int
    $int * $int
    +$num + +$num
    ($num + $num) $arith $num
    $num * $num + $float
    -$num
    +$value
    Math.$rounding($num)
    Math.$rounding($num)
    Math.$extreme($num, $num)
    Math.$extreme($num, $int, $num)
    Math.$extreme(...$arr)
    Math.$extreme.apply(null, $arr)
    1 / $int
    1 / $zero
    $zero * $real
    1 / ($zero $arith $small)
    Number($value)
    parseFloat($str)
    view.get$access($index, $test)
    view.get$access($offset)
    view.get$access($offset, true)
    Math.$extreme($num)
    Math.$extreme(...[$num, $int], $num)
    Math.$rounding($value)
    Math.$rounding($int / $int)
    Number($num)
    (Math.random(), $real)
    ((~a, ~e) => { let ~b = 0.5; for (let ~c = 0; ~c < ~a.length; ~c++) ~b = Math.$extreme(~b, ~a[~c]); const ~d = [~b, 0.5]; gAny = 0; return ~e ? ~d.slice()[0] : 0; })(Array(65).fill(-1.9999999999).with(17, round > $late ? NaN : $real), $seldom)
    ?inexact Math.$inexact($num)
    ?inexact $num ** $small
    ?inexact Math.pow($num, $real)
    ?inexact Math.atan2($num, $num) + Math.hypot($num, 1)`,
  num: lines`
    @num
    @num
    @num
    $int
    $float
    $float
    $num + $float
    $test ? $num : $num
    $num $logic $num
    @@num = $num
    @@num$step
    $obj.$field
    $obj?.$field
    $obj[$key]
    $arr[$index]
    $arr.at($index)
    $typed[$index]
    $call
    $fn($num, $num)
    $fn.call($obj, $num)
    $fn.apply($obj, [$num, $num])
    $fn(...$arr)
    ((~a) => (delete ~a[$int & 3], ~a.length === 2 ? (~a[0], ~a[1], $fn<function>(...~a)) : 0))([$num, $num])
    ((~a) => (delete ~a[$int & 3], ~a.length === 2 ? (~a[0], ~a[1], $fn<function>.apply(null, ~a)) : 0))([$value, $int])
    ((~a) => choose(~a, 1, 2) + +~a)($value $equal $value)
    ((~a) => (view.setInt16(0, ~a | 0, ~a), view.getInt16(0)))($value $equal $value)
    $fn($int, ...[$num, $int])
    ((...~a) => $fn<function a:arr>(...~a))($num, $int)
    ((...~a) => ~a[$index<function>] ?? ~a.length)($num, $int)
    (function (~a) { ~a = $int<function a:int>; return arguments[0] - arguments.length; })($num, $int)
    (function () { return $fn<function>.apply(this, arguments); })($int, $num)
    (function () { return typeof this === "object" ? 1 : 0; }).call($seldom ? $literal : null)
    $arr.at($int % 9)
    $arr.$sequence().next().value
    times($num, $num)
    pick($arr, $index)
    pick($typed, $index)
    pick($obj, $key)
    ((~a, ~b) => ~a(~b()) + ~a(({ m() { return super.x ?? 0; } }).m))((~c) => (~c(), 1), (~d) => () => (~d = 1n))
    ((~a) => $seldom && (~a.pop(), pick(~a, 0) ? 1 : 2))([$value])
    (() => { try { if ($seldom) return ~a ? 1 : 2; } catch { return 3; } let ~a = $int; return ~a; })()
    ((~a) => (poke(victim), pick(~a, "x") + pick({ get x() { return 1; } }, "x")))({ x: $literal })
    ((~a) => ~a(false, $pattern) + ~a(true, $fn))((~b, ~c) => ~b ? ~c(1, 2) : 0)
    Reflect.apply($fn, $obj, $arr)
    $arr.reduce((~a, ~b) => $float<function a:num b:num *8>, $num)
    $arr.reduceRight((~a, ~b) => ~a - ~b, $num)
    $typed.reduce((~a, ~b) => ~a + ~b, 0)
    @map.get($value)
    ?methods $obj.method($num)
    ?methods @obj.method($int)
    ?methods objects[$int & 3].method(@int)
    ?methods objects[phase & 3].method()
    ?methods ((~a, ~b) => ~a.call(~b, 1))(@obj=c.method, ~c)
    ?methods $obj.total
    ?methods $obj.method?.($num)
    ?methods Base.secretOf($obj)
    ?methods Base.pry(objects[1], $small) + Base.pry($obj, $seldom ? $small : 0)
    ?arguments arguments[$index]
    ?arguments $fn.apply(this, arguments)`,
  big: lines`
    BigInt($int | 0)
    7n
    BigInt.asIntN(64, $big * $big)
    BigInt.asUintN(64, $big - $big)
    $big + $big
    $big ^ $big
    $big >> 3n
    -$big
    $big % 7n
    bigs[$int & 1]`,
  index: lines`
    @count
    @count
    $small
    $int & 3
    $int & 7
    $int % 5
    @count + 1
    @count - 1
    @count * 2
    ($int >>> 0) % 6
    Math.min($int & 15, 5)
    @count >> 1
    @arr.length - 1 - @count
    $bounded & 15
    $bounded % 8
    @arr.length - 1
    $seldom ? $oddIndex : @count`,
  offset: lines`
    $small
    $index
    $int & 255
    248 + $small
    view.byteLength - $small`,
  oddIndex: lines`
    -1
    -0
    1.5
    "1"
    NaN
    20
    4294967295
    -2147483648
    undefined`,
  key: lines`
    "$field"
    $test ? "x" : "y"
    ["x", "y", "z", "w"][$int & 3]
    "xyzw"[@count & 3]
    $index
    symbol
    @key`,
  short: lines`
    $text
    String.fromCharCode($int & 127)
    String.fromCharCode($int)
    $str.charAt($index)
    $str[$index] ?? ""
    $str.at($index) ?? ""
    typeof $value
    "" + $float
    String($exact)
    String($test ? $short : $num)
    String.fromCharCode($num)
    String.fromCharCode($int, $int)
    String.fromCodePoint($int & 0x1ffff)
    $str.charAt($int)
    $str.charAt()
    ($int | 0).toString(16)
    (+$num).toFixed(1)`,
  str: lines`
    @str
    @str
    @str
    $short
    $str + $short
    $short + $str
    $str + $exact
    ($str + $str).slice(-12)
    ($value + $value + "").slice(0, 12)
    '$\{$str}-$\{$float}'
    $str.slice($index, $index)
    $str.substring($index, $int)
    $str.substr($int, $index)
    $str.toUpperCase()
    $str.$cut($int)
    $str.$cut($int % 9, $int % 9)
    $str.$cut(-$small, $value)
    $str.slice(0, 8).replaceAll($text, "$&" + $short).slice(0, 12)
    $str.slice(0, 9).split($pattern).join("").slice(0, 12)
    String($str.slice(0, 9).match($pattern)).slice(0, 12)
    [...$str].reverse().join("")
    "a string long enough to be sliced, ".concat($short).slice($small)
    (JSON.stringify($obj, ["x", "y"]) ?? "").slice(0, 16)
    $str.toLowerCase().trim()
    $str.concat($short)
    $short.repeat($int & 3).padStart(3, $text)
    $str.replace($pattern, "")
    $str.slice(0, 8).replace($pattern, (~a) => $short<function a:str *4>)
    $arr.join().slice(0, 16)
    String(JSON.stringify($arr)).slice(0, 16)
    $test ? $str : $str`,
  test: lines`
    @int $order $whole
    @bit
    @bit
    $int $order $int
    $int $order $whole
    $int $equal $int
    $int $equal $small
    $num $order $num
    $num $equal $num
    $str $equal $str
    $str $order $str
    $short $equal $text
    $value $equal $value
    $value $order $value
    $obj $equal $obj
    $big $order $num
    $big $equal $big
    ($int >>> 0) $order ($int >>> 0)
    ($int & $whole) $equal 0
    (($int + $int) | 0) $order 0
    @count $order @arr.length
    @num=a !== ~a
    !$value
    !$num
    ((~a) => !~a)(@count ? $int >>> 0 : ($int ^ @count) + $int)
    ((~a) => ~a ? true : false)(@count & 1 ? $int >>> 0 : ($seldom ? -2147483648 : @count) * 2)
    !!$str
    !$test
    $test && $test
    $test || $test
    $value $equal null
    $value $equal undefined
    typeof $value $equal $type
    $value instanceof $maker
    $obj instanceof $maker
    $key in $obj
    $index in $arr
    $obj.hasOwnProperty($key)
    Object.hasOwn($obj, $key)
    Object.prototype.hasOwnProperty.call($arr, $index)
    Object.getPrototypeOf($obj) === $maker.prototype
    Object.is($num, $real)
    Object.is($int, -0)
    Object.is($value, $value)
    Array.isArray($victim)
    Number.isInteger($value)
    Number.isNaN($value)
    Number.isFinite($num)
    Number.isSafeInteger($num)
    $numberTest($exact)
    $numberTest(@int * @int)
    ((~a) => ~a $equal (~a $bitop 0))($exact)
    $numberTest($float)
    $numberTest($value)
    $exact $order $edge
    $bounded $order $bounded
    $bounded $order $edge
    $bounded $equal $whole
    Object.is($bounded, -0)
    Boolean($value)
    Array.isArray($value)
    $mixed $equal $mixed
    $str[$index] $equal $text
    $str.charAt($index) $order $short
    same($value, $value)
    alike($value, $value)
    less($value, $value)
    $arr.includes($num, $index)
    $typed.includes($num)
    isNaN($value)
    isFinite($num)
    $arr.includes($value)
    $str.includes($short)
    $str.startsWith($short)
    $str.endsWith($short)
    $pattern.test($str)
    @map.has($value)
    @set.has($value)
    $arr.some((~a) => $test<function a:num *8>)
    $arr.every((~a, ~b) => $test<function a:num b::count *8>)
    $seldom`,
  // Holds now and then, and often not until the code is compiled.
  seldom: lines`
    round === $late
    round > $late
    round >= $late && @count === $small
    round % 8 === 1
    @count === $small
    (@int & 15) === $small`,
  value: lines`
    @any
    @any
    $int
    $int
    $num
    $num
    $str
    $test
    $obj
    $seldom ? $surprise : $int
    $seldom ? $surprise : $num
    $test ? $value : $value
    $value $logic $value
    either($value, $value)
    choose($value, $value, @any)
    $arr.pop()
    $arr.shift()
    $mixed
    $str.$peek($index)
    @map.$sequence().next().value
    @set.$sequence().next().value
    $arr.find((~a) => $test<function a:num *8>)
    $pattern.exec($str)?.[0]
    ($effect, $value)
    void $effect
    ?generator yield $value
    ?generator yield* counted($small)
    ?async await $value
    ?async await Promise.resolve($int)`,
  // Of a few types, all of which the compiler can see.
  mixed: lines`
    $literal
    $test ? $literal : $literal
    $test ? $literal : $literal
    $seldom ? $literal : $exact
    $test ? $short : $float
    @mixed
    @mixed
    @any`,
  // An argument that runs a script when a built-in converts it.
  meddler: lines`
    $small
    { valueOf() { poke(gArr); return $small; } }
    { valueOf() { poke(gTyped); return -$small; } }
    { valueOf() { gArr.length = $small; return $small; } }
    { valueOf() { gArr[$small] = $literal; return $small; } }
    { valueOf() { elastic.resize($small * 32); return $small; } }
    $index
    $literal`,
  surprise: lines`
    undefined
    null
    true
    false
    $real
    $real
    $whole
    $text
    -0
    [2]
    { valueOf() { return poke(gArr) + gInt++; } }
    { valueOf() { poke(gTyped); return 0.5; }, toString: () => "y" }
    new Number(3)
    1n
    symbol`,
  obj: lines`
    @obj
    @obj
    @obj
    @obj
    $fresh
    $fresh
    $test ? $obj : $obj
    objects[$int & 3]
    @obj.next ?? @obj
    ?this this`,
  fresh: lines`
    { x: $int, y: $int }
    { x: $num, y: $num }
    { x: $num, y: $int, z: $value }
    { y: $int, x: $num }
    { x: $int, y: $int, next: $obj }
    { x: $int, y: 2, next: { x: $num, y: $int } }
    { [$key]: $num, x: $int }
    { ...$obj, y: $num }
    { __proto__: Point.prototype, x: $int }
    { get x() { return poke(this) + gInt; }, set x(~a) { see(~a); }, y: $int }
    Object.create(gObj)
    { x: $int, y: $int, a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, z: $num }
    { 1: $int, x: $num }
    { __proto__: null, x: $int, y: $num }
    { value: $int, done: $test }
    Object.fromEntries([["x", $num], [$key, $int]])
    JSON.parse(JSON.stringify({ x: $float, y: $exact }))
    Object.assign({}, $obj)
    Object.freeze({ x: $int, y: $num })
    new Proxy({ x: $int, y: 1 }, { get: (~a, ~b) => (poke(~a), ~a[~b]) })
    ?methods new $maker($int, $int)
    ?methods new $maker($num, $num)
    ?methods new $maker($int)
    ?methods new $maker(...$arr)
    ?methods new ($test ? Point : Derived)($int, $num)
    ?methods Reflect.construct(Base, [$int, $num], $maker)`,
  arr: lines`
    @arr
    @arr
    @arr
    @arr
    @arr
    $list
    $test ? $arr : $arr`,
  list: lines`
    [$int, $int, $int]
    [1, 2, 3, 4, 5, 6, 7, 8]
    [0.5, 1.5, -2, 3]
    [$num, $num]
    [$value, $int, $value]
    [$int, , $num]
    ?generator [, yield $value, $value]
    ?async [...[$int], , await $num]
    []
    new Array($small)
    new Array($small).fill($num)
    Array.of($int, $num)
    Array.from($arr)
    Array.from({ length: $small }, (~a, ~b) => $num<function b::count *8>)
    [$int, ...$arr].slice(0, 9)
    [...$arr]
    [...counted($small)]
    $arr.slice($index)
    $arr.concat($arr).slice(-9)
    $arr.map((~a, ~b) => $num<function a:num b::count *8>)
    $arr.map($fn)
    $arr.filter((~a) => $test<function a:num *8>)
    $arr.flatMap((~a) => [~a, $int<function a:int *8>]).slice(0, 9)
    $arr.toReversed()
    Array($num, $value)
    new Array($int, $int, $int)
    Array($int & 7)
    Array($seldom ? 0 : $test)
    Array($whole $order $whole)
    [...[$int, $num], $value, ...[$int]]
    [...$arr.$sequence()].slice(0, 9)
    [...@map.$sequence()]
    [...@set]
    Array.from($str.slice(0, 5))
    Array.from(@typed.subarray(0, 5))
    Object.entries($obj)
    [...@typed.subarray(0, 5).map((~a, ~b) => $num<function a:num b::count *5>)]
    $arr.toSorted((~a, ~b) => $num<function a:num b:num *16>)
    $arr.map((~a) => ~a | 0).sort((~a, ~b) => ~a - ~b)
    Object.keys($obj)
    Object.values($obj)
    $str.split($short, 6)
    ((...~a) => ~a)($num, $int)
    (function () { return Array.prototype.slice.call(arguments); })($int, $num)
    ?generators [...$generator].slice(0, 9)`,
  iterable: lines`
    $arr
    $arr.$sequence()
    @typed.subarray(0, 5).$sequence()
    @map
    @map.$sequence()
    @set
    @set.$sequence()
    $str.slice(0, 5)
    counted($small)
    $arr.values().map((~a) => $num<function a:num *8>)
    (function () { return arguments; })($int, $num)`,
  typed: lines`
    @typed
    @typed
    @typed
    @typed
    @typed
    views[$int & 3]
    $view.of($int, $num, 3, 4)
    new $view($small)
    @typed.subarray($small)`,
  // The bits of a stored NaN are the engine's choice, so no other type of view may see them.
  newTyped: lines`
    new $view($ramp)
    new $view([...$ramp, $real, $whole, $real, 1, 2])
    new $view(19).fill($whole)
    new $view(buffer.slice(0))
    new $integerView(buffer, $small * 8, 21)
    new $integerView(buffer)
    new $integerView(elastic)
    new $integerView(elastic, 8, 20)
    new Float64Array(reals)
    new Float64Array(reals, $small * 8, 21)`,
  victim: lines`
    @arr
    @obj
    @typed
    0`,
  fn: lines`
    @fn
    @fn
    @fn
    $closure
    $test ? @fn : $fn`,
  closure: lines`
    (~a, ~b) => $int<function a:int b:int *2>
    (~a, ~b) => $num<function a:num b:num *2>
    (~a = $int<function>, ...~b) => $num<function a:num b:arr>
    function (~a, ~b) { $body<function +arguments a:int b:num *2> return $num<function +arguments a:int b:num>; }
    (~a) => { $body<function a:int *2> return $int<function a:int>; }
    @fn.bind(null, $int)
    ((~a) => (~b) => ~a += $exact<function a:int b:int>)($int)
    function ~f(~a) { return (~a &= 3) ? ~f(~a - 1) + $exact<function a::int *4> : 1; }
    Math.$extreme
    Number
    times
    Math.$rounding`,
  // One element of a loop that can be vectorized, whose counter is the `lane`.
  lane: lines`
    @typed[@lane]
    @typed[@lane]
    @source[@lane]
    @source[@lane]
    @source[@lane]
    @source[@lane + 1]
    @source[@lane - 1]
    @lane
    @int
    @num
    $whole
    $real
    $lane + $lane
    $lane + $lane
    $lane - $lane
    $lane * $lane
    $lane / $lane
    $lane $bitop $lane
    $lane $bitop $small
    ($lane + $lane) | 0
    -$lane
    ~ $lane
    Math.imul($lane, $lane)
    Math.$extreme($lane, $lane)
    Math.$rounding($lane)
    Math.fround($lane * $lane)
    $lane $order $lane ? $lane : $lane`,
  effect: lines`
    @@int = $int
    @@int = $exact
    @@num = $num
    @@int += $exact
    @@num += $float
    @@int $bitop= $int
    @@num $arith= $num
    @@int$step
    @@any = $value
    @@bit = $test
    @@any $logic= $value
    @@str = $str
    @@str += $short
    @@obj = $obj
    @@obj = $fresh
    @@arr = $arr
    @@typed = $typed
    @obj.$field = $int
    $obj.$field = $num
    $obj.$field = $value
    @obj.$field += $exact
    @obj.$field$step
    @obj.next = $obj
    $obj[$key] = $num
    @arr[$index] = $int
    $arr[$index] = $num
    @arr[$index] = $value
    @arr[$index] $arith= $num
    @arr[$index]$step
    @typed[$index] = $int
    $typed[$index] = $num
    @typed[$index] += $value
    @arr=a.length < 12 ? ~a.push($int) : ~a.pop()
    @arr=a.length < 12 ? ~a.push($num, $value) : ~a.shift()
    @arr=a.length < 12 ? ~a.unshift($num) : ~a.splice(1, 5)
    @arr=a.length < 12 && (~a[~a.length] = $num)
    @arr.length = $small
    @arr.reverse()
    @arr.fill($num, $index)
    @typed.fill($num, $index, $index)
    @typed.copyWithin($index, $index)
    view.set$access($index, +$num || 0, $test)
    bigs[$int & 1] = $big
    view.set$access($offset, $int | 0)
    view.setInt16($offset, $value, $value)
    @arr=a.length < 12 ? ~a.push(...[$int, $num]) : ~a.pop()
    @arr=a.length < 12 ? ~a.push($value) : ~a.splice($index, $small)
    place(@arr, $index, $value)
    place($obj, $key, $num)
    see($mixed $operator $mixed)
    see($value $operator $value)
    see($helper($mixed, $mixed))
    see($bounded)
    see(1 / $zero)
    see($arr.$reader($meddler, $meddler))
    see($typed.$reader($meddler, $meddler))
    see($str.$finder($short, $meddler))
    see(@arr.$changer($meddler, $meddler, $meddler))
    @typed.$changer($meddler, $meddler, $meddler)
    @typed.set($arr, $meddler)
    ?inexact see(new Error().stack)
    ?inexact see($str.localeCompare($short))
    @map=a.size < 9 ? ~a.set($value, $num) : ~a.clear()
    @set=a.size < 9 ? ~a.add($value) : ~a.clear()
    @map.delete($value)
    delete $obj.$field
    delete @arr[$index]
    [@@int=a, @@int=b] = [~b, ~a]
    [@obj=a.x, @arr=b[$index]] = [~b[$index], ~a.x]
    [@@num, @@any = $int] = $arr
    { x: @@int, y: @@num = $num } = $obj
    see($int)
    see($num)
    see($value)
    see($test)
    poke($victim)
    $call`,
};

export const STATEMENTS = {
  statement: lines`
    $effect;
    $effect;
    $effect;
    $effect;
    see($num);
    see($int);
    see($value);
    if ($test) $effect;
    if ($test) { $body } else { $body }
    if (@int=a > $whole && ~a < $whole) { see(~a + $whole); $body }
    if (@int=a >= 0 && ~a < @arr=b.length) see(~b[~a]);
    if (typeof @any=a === "number") { $body<a::num> } else if (typeof ~a === "string") { $body<a::str> }
    if ($seldom) @@int = $surprise;
    if ($seldom) @@num = $surprise;
    if ($seldom) see($victim);
    if ($seldom) kept[round & 3] = () => $value<function>;
    $binding
    $binding
    $binding
    $loop
    $loop
    $loop
    $kernel
    $jump
    ~l: { $body<label=l> }
    switch ($int & 3) { case 0: $body case 1: $body break; default: $body case 2: $body }
    switch ($value) { case 1: $body break; case 2: case 3: case 4: case 5: $body break; case $text: $body }
    switch ($short) { case "a": $body break; case "number": $body default: $body }
    try { $body<+caught> } catch (~e) { ~e = tame(~e); $body<e:any> }
    try { $body<+caught> } catch { $body } finally { $body }
    try { $body } finally { $body }
    ?caught if ($test) throw $value;
    ?caught if ($seldom) null.x;
    ?caught { if ($seldom) see(~a); let ~a = $int; $body<a:int> }
    ?sloppy with ({ ~a: $int }) { $body<a:int> }
    if ($seldom) eval("@@int++");
    ?generator @@any = yield $num;
    ?async @@any = await $num;`,
  jump: lines`
    if ($seldom) $effect;
    ?loop if ($test) continue $loopLabel;
    ?loop if ($test) break $loopLabel;
    ?loop if ($seldom) break $loopLabel;
    ?label if ($test) break $blockLabel;
    ?function if ($seldom) return $num;
    ?function if ($test) return $int;`,
  binding: lines`
    { $declare ~a = $int; $body<a:int> see(~a); }
    { $declare ~a = $num; $body<a:num> see(~a); }
    { const ~a = $int; $body<a::int> }
    { let ~a; $body<a:any> see(~a); }
    { let ~a = $str; $body<a:str> see(~a); }
    { const ~a = $fresh; $body<a::obj> see(~a.x); see(~a.y); }
    { let ~a = $fresh; $body<a:obj> if ($seldom) see(~a); }
    { const ~a = $fresh, ~b = { x: $int, next: ~a }; ~a.next = ~b; $body<a::obj b::obj> see(~b.next.x); }
    { const ~a = $list; $body<a::arr> see(~a[0]); see(~a.length); }
    { const ~a = [$float, 0.5]; if ($test) ~a.pop(); else if ($test) ~a.push(@typed[1]); $body if ($seldom) { ~a.length = 3; see(~a); } }
    { let ~a = 1; for (let ~i = $seldom ? 40 : 2; ~i--; ) ~a *= @int; see($numberTest(~a)); }
    { const ~a = ($seldom ? 65536 : @count) | 0, ~s = ~a * ~a; let ~r = 1; if (~s > 10) ~r = (~s $bitop 0) > 10 ? 1 : 2; see(~r); }
    { let ~a = 1, ~t; for (let ~i = $seldom ? 1100 : 4; ~i--; ~a += ~a) if ((~t = $numberTest(~i & 1 ? 1 : ~a)) === undefined) break; see(~t); }
    { const ~a = $closure; $body<a::fn> see(~a($int, 1)); }
    { let ~a = $int; const ~b = () => ~a++; $body<a:int b::fn> see(~a); }
    { const { x: ~a, y: ~b = $num, ...~c } = $obj; $body<a::int b::num c::obj> }
    { let [~a, ~b = $int, ...~c] = $arr; $body<a:num b:int c:arr> }
    { let [~a, ~b] = counted($small); $body<a:int b:any> }
    { const ~a = new Map([[1, $num]]); $body<a::map> }
    { const ~a = new Set([$int, $value]); $body<a::set> }
    { const ~a = $mixed; if ($test) see(~a $operator ~a); $body<a::mixed> }
    { const ~a = $bounded; $body<a::int> }
    { const ~a = $test; $body<a::bit> see(~a); }
    { const ~a = $test; see(choose(~a, @int, $small)); $body<a::bit> see(~a); }
    { let ~a = $test; if (~a) $effect; else ~a = $test; $body<a:bit> }
    ?methods { const ~o = objects[phase & 3], ~m = ~o.method; see(~m(@int)); $body see(~m === ~o.method); }
    { const ~a = $iterable[Symbol.iterator](); see(~a.next()); $body see(~a.next().value); see(~a.next().done); }
    { const ~a = $arr.$sequence(), [~b] = ~a; $body<b::any> see(~a.next()); see([...~a].length); }
    { const [~a, ~b = $int, ~c] = $iterable; $body<a::any b::any c::any> }
    { const ~a = $pattern; ~a.lastIndex = $index; see(~a.exec($str)); $body see(~a.lastIndex); }
    { const ~a = $fresh; ~a.$field = $int; $body<a::obj> ~a.$field = $num; see(~a); }
    { class ~c { v = $int<function>; static s = $num<function>; } see(new ~c().v - ~c.s); }
    ?modern { using ~a = { [Symbol.dispose]() { see($int<function>); } }; $body }`,
  loop: lines`
    ~l: for (let ~i = 0; ~i < $small; ~i++) { $body<loop=l i::count *6> }
    ~l: for ($declare ~i = 0; ~i < @arr=a.length; ~i++) { @@num = ~a[~i]; $body<loop=l i::count *8> }
    ~l: for (let ~i = 0, ~n = @arr=a.length; ~i <= ~n; ~i++) { see(~a[~i]); $body<loop=l i::count *8> }
    ~l: for (let ~i = @arr=a.length - 1; ~i >= 0; ~i--) { ~a[~i] = $num<i::count *8>; $body<loop=l i::count *8> }
    ~l: for (let ~i = $index & 3; ~i < 9; ~i += 2) { $body<loop=l i::count *5> }
    ~l: for (let ~i = 0; ~i < @typed=a.length && ~i < 9; ~i++) { see(~a[~i + $small]); $body<loop=l i::count *9> }
    ~l: for (let ~i = 0; ~i < @str=a.length && ~i < 9; ~i++) { see(~a.charCodeAt(~i)); $body<loop=l i::count *6> }
    ~l: for (let ~i = 2147483644 - ($int & 3), ~n = ~i + 4; ~i <= ~n; ~i++) { see(~i + 1); $body<loop=l i::int *5> }
    ~l: for (let ~i = -2147483645 + ($int & 3), ~n = ~i - 4; ~i > ~n; ~i -= 2) { $body<loop=l i::int *3> }
    ~l: for (let ~i = $int | 0, ~n = 0; ~i $order $whole && ~n++ < 5; ~i += $whole) { see(~i); $body<loop=l i::int *5> }
    ~l: for (let ~i = 0.5; ~i < 3; ~i += 0.75) { $body<loop=l i::num *4> }
    ~l: for (let ~i = 0; ~i < 40; ~i++) { $body<loop=l i::int *40> }
    ~l: for (let ~i = 0, ~n = round === $late ? 2000 : 2; ~i < ~n; ~i++) { $body<loop=l i::int *50> }
    { let ~i = $small; ~l: while (~i--) { $body<loop=l i::count *6> } }
    { let ~i = 0; ~l: do { $body<loop=l i::count *4> } while (++~i < 4 && $test); }
    { let ~a = $fresh; ~l: for (let ~i = 0; ~i < 4; ~i++) { ~a = { x: $int<a::obj i::count *4>, y: ~a.x }; $body<loop=l a:obj i::count *4> } see(~a.y); }
    ~l: for (const ~a of $arr) { $body<loop=l a::num *8> }
    ~l: for (const [~i, ~a] of $arr.entries()) { $body<loop=l i::count a::num *8> }
    ~l: for (let ~a of counted($small)) { $body<loop=l a:int *6> }
    ~l: for (const ~a of $str.slice(0, 5)) { $body<loop=l a::str *5> }
    ~l: for (const ~a of @typed.subarray(0, 5)) { $body<loop=l a::num *5> }
    { let ~n = 0; ~l: for (const [~a, ~b] of @map) { if (~n++ > 8) break; $body<loop=l a::any b::num *6> } }
    { let ~n = 0; ~l: for (const ~a of @set) { if (~n++ > 8) break; $body<loop=l a::any *6> } }
    ~l: for (const ~k in @obj=a) { see(~a[~k]); $body<loop=l k::key *4> }
    ~l: for (const ~k in $arr) { $body<loop=l k::key *8> }
    ~l: for ($declare ~k in @obj=a) { $body<loop=l k::key *4> see(~a[~k]); see($obj[~k]); }
    ~l: for (const ~k in $obj) { if (@obj=a.hasOwnProperty(~k)) see(~a[~k]); $body<loop=l k::key *4> see(Object.hasOwn(~a, ~k)); }
    ~l: for (const ~k in @obj=a) { ~a[~k] = $num; see(pick(~a, ~k)); if ($test) delete ~a.$field; }
    { let ~n = 0; ~l: for (const ~a of $iterable) { if (~n++ > 6) break; see(~a); $body<loop=l a::any *6> } }
    { let ~n = 0; @map.forEach((~a, ~b) => { if (~n++ < 6) { $body<function a:num b:any *6> } }); }
    ~l: for (let ~i = $small, ~n = $bounded & 7; ~i $order ~n && ~i < 9; ~i++) { see(@arr[$index<i::count>]); $body<loop=l i::count *8> }
    ~l: for (let ~i = 0, ~n = @typed=a.length; ~i < ~n; ~i += 5) { $body<loop=l i::count *9> see(~a[~i + $small]); }
    ~l: for (let ~i = @typed=a.length & 7; ~i--; ) { ~a[~i] = ~a[~i - 1] + $bounded<i::count>; $body<loop=l i::count *7> }
    ~l: for (let ~i = 0; ~i < (@arr=a.length & 7); ~i++) for (let ~j = ~i; ~j < (~a.length & 7); ~j++) { see(~a[~j] - ~a[~j - ~i]); $body<loop=l i::count j::count *16> }
    $arr.$visitor((~a, ~i, ~b) => { $body<function a:num i::count b::arr *8> });
    @typed.subarray(0, 5).$visitor((~a, ~i) => { $body<function a:num i::count *5> });
    ?generators ~l: for (const ~a of $generator) { $body<loop=l a::any *8> }
    ?generators { const ~g = $generator; see(~g.next().value); $body see(~g.next($int)); see(~g.return($int)); }
    ?generators { const ~g = $generator; ~g.next(); try { see(~g.throw($int)); } catch (~e) { see(tame(~e)); } }
    ?async ~l: for await (const ~a of $arr) { $body<loop=l a::num *8> }`,
  kernel: lines`
    { const ~a = @typed, ~b = @typed; for (let ~i = 0; ~i < ~a.length; ~i++) ~a[~i] = $lane<i::lane a::source b::source *20>; }
    { const ~a = @typed, ~b = @typed, ~n = $int & 31; for (let ~i = $small; ~i < ~n; ~i++) ~a[~i] = $lane<i::lane b::source *20>; }
    { const ~a = @typed; for (let ~i = 1; ~i < 18; ~i++) { ~a[~i] $arith= $lane<i::lane a::source *20>; @typed[~i] = $lane<i::lane a::source>; } }
    { const ~a = new $view=v(21), ~b = ~v.from(@typed); for (let ~i = 0; ~i < 19; ~i++) ~a[~i] = $lane<i::lane b::source *40>; see(~a.join()); }
    { const ~a = @typed; let ~s = 0; for (let ~i = 0; ~i < ~a.length; ~i++) ~s = (~s + $lane<i::lane a::source *20>) | 0; see(~s); }
    { const ~a = @typed; let ~s = 0; for (let ~i = 0; ~i < 19; ~i++) ~s += +$lane<i::lane a::source *20>; see(~s); }
    { const ~a = new Int32Array(40).fill($seldom ? 230000 : 1); let ~s = 0, ~i = 0; for (; ~i < 40; ~s += ~a[~i++]) { const ~t = ~s $arith $whole; if (~t !== (~t | 0)) break; } see(~i); }
    { const ~a = new Int32Array(40).fill($seldom ? -1 : 1, 9, 10).fill(1, 10); let ~s = 0, ~i = 0; for (; ~i < 40; ~i++) { const ~t = ~s + ~a[~i]; if (~t !== (~t | 0)) break; ~s = ~t & $edge; } see(~i); }
    { const ~a = @arr, ~b = @arr; for (let ~i = 0; ~i < ~a.length; ~i++) ~a[~i] = +$lane<i::lane b::source *8>; }`,
  // Ends an assumption. It runs between rounds, or inside `poke`, whose argument is the `victim`.
  hazard: lines`
    $global = $surprise;
    $global = $real;
    gFn = (~a) => ~a - 0.5;
    gFn = Math.$rounding;
    gObj = { w: 1, x: $real, y: $whole };
    gArr = [$real, $whole, $text];
    gTyped = new $view(20).fill($whole);
    $object.$field = $surprise;
    $object.$field = $real;
    delete $object.$field;
    Object.defineProperty($object, "$field", { get: () => gInt++, set: see, configurable: true });
    Object.defineProperty($object, "$field", { value: $whole, writable: false });
    Object.freeze($object);
    Object.preventExtensions($object);
    Object.setPrototypeOf(gObj, { z: $whole, method: () => 9 });
    Object.setPrototypeOf(Derived.prototype, Point.prototype);
    Object.setPrototypeOf(Derived, Point);
    $maker.prototype.method = function (~a) { return ~a - this.y; };
    Point.prototype = { z: 1, method: () => 0.5 };
    Object.defineProperty($maker, Symbol.hasInstance, { value: (~a) => ~a?.x > 2 });
    Object.defineProperty(globalThis, "loose", { get: () => lexInt++, set: see });
    $array.length = $small;
    $array[$small] = $surprise;
    $array[$small] = $real;
    $array[14] = 1;
    delete $array[$small];
    Object.freeze($array);
    Object.defineProperty($array, "length", { writable: false });
    Object.defineProperty($array, $small, { get: () => gInt++, set: see, configurable: true });
    Object.setPrototypeOf($array, [9, 8, 7, 6, 5, 4, 3, 2, 1]);
    $array.constructor = { [Symbol.species]: function () { return [0.5]; } };
    Array.prototype[$small] = $whole;
    Object.prototype[$small] = $real;
    String.prototype[$small] = "p";
    Array.prototype[Symbol.iterator] = function () { return counted(2); };
    Object.getPrototypeOf([].values()).next = () => ({ done: true });
    Object.getPrototypeOf([].values()).return = () => (see(1), {});
    Array.prototype.push = function (~a) { this[0] = ~a; return 1; };
    Array.prototype.$visitor = () => 3;
    Math.$rounding = (~a) => ~a - 1;
    String.prototype.charCodeAt = () => 0.5;
    Map.prototype.get = () => 4;
    Object.getPrototypeOf(gMap.keys()).next = () => ({ done: true });
    Object.getPrototypeOf(""[Symbol.iterator]()).next = () => ({ done: true });
    Object.defineProperty(Object.prototype, "return", { value: () => (see(2), {}) });
    Object.defineProperty(Array, Symbol.species, { value: function () { return [0.5]; } });
    Object.prototype.hasOwnProperty = () => false;
    Object.defineProperty($object, "$field", { enumerable: false });
    $object.extra = $whole;
    $object[$small] = $whole;
    gMap.clear();
    gSet.delete(gSet.values().next().value);
    DataView.prototype.get$access = () => 5;
    view = new DataView(elastic);
    view = new DataView(buffer, 3, 9);
    parseInt = Number = () => 8;
    Number.prototype.x = String.prototype.x = 3;
    Function.prototype.call = Function.prototype.apply = () => 6;
    RegExp.prototype.exec = () => null;
    Object.defineProperty(gTyped, "length", { value: 2 });
    buffer.transfer();
    gTyped.buffer.transfer();
    victim.buffer.transfer();
    elastic.resize($small * 8);
    reals.resize($small * 24);
    elastic.resize(320);`,
};
