// Two inlined calls of one closure may have feedback that names different functions. On that path,
// which never runs, what the first stored in its scope is found by the second in another role.
import { own as imported } from "./closure-taken-for-two-functions.mjs";

export let own = 1;

const opaque = new Proxy((action) => action(), {});
const run = (action, ...args) => Reflect.apply(action, null, args);

function confuse(makeOther, note) {
  for (let slot = 0; slot < 8; slot++) {
    const names = Array.from({ length: slot + 1 }, (_, i) => `v${i}`);
    const [first, second, both, makeWriter, caller] = Function(
      "opaque",
      `const first = (f) => (f(), f), second = (f) => f();
       const both = (does, g, h, f) => does && h(g(f));
       function makeWriter(${names}) { () => [${names}]; return () => (v${slot} = 1n); }
       return [first, second, both, makeWriter, (does) => both(does, first, second, opaque(makeWriter))];`,
    )(opaque);
    for (const other of [() => 1, () => 2]) {
      run(both, true, other, other);
      run(first, makeWriter());
      run(second, makeOther());
    }
    for (let i = 0; i < 6; i++) run(caller, false);
    assertEqual(caller(true), 1n, note);
  }
}

confuse(() => () => imported, "a variable taken for an import");
confuse(() => ({ method() { return super.x; } }).method, "for a home object");
confuse(() => class { #name; static has() { return #name in Object; } }.has, "for a private name");
