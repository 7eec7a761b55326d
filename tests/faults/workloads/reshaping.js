// Changes of shape that take several allocations, and must happen whole or not at all.
(() => {
  const toGetter = keep({ first: 1, second: 2, third: 3 });
  const toValue = keep({ get first() { return 1; }, second: 2, third: 3 });
  expect(() => toGetter.first === 1 && toValue.first === 1, "a redefined property is neither");
  Object.defineProperty(toGetter, "first", { get: () => 1 });
  Object.defineProperty(toValue, "first", { value: 1 });

  for (const [lazy, keys] of [
    [function (a) {}, "0,length,name,prototype,extra"],
    [function* (a) {}, "0,length,name,prototype,extra"],
    [(a) => {}, "0,length,name,extra"],
    [Math.pow.bind(null, 2), "0,length,name,extra"],
  ]) {
    lazy.extra = lazy[0] = 3;
    const isWhole = () => Reflect.ownKeys(lazy).join() === keys && lazy.extra + lazy[0] === 6;
    expect(isWhole, "a function lost a property");
    isWhole();
  }
  return "done";
})();
