// A message names the property, the callee or the token at fault.
function says(action, text) {
  const { message } = assertThrows(Error, action);
  assert(message.includes(text), message);
}
const shop = { stock: {} };
says(() => shop.staff.count, "(reading 'count')");
says(() => shop.stock.order(), "shop.stock.order is not a function");
says(() => new shop.Till(), "shop.Till is not a constructor");
says(() => shop.stock.order(...[1]), "shop.stock.order is not a function");
says(() => new shop.Till(1, ...[2]), "shop.Till is not a constructor");
says(() => new(shop.Till ?? 1)(), "(intermediate value) is not a constructor");
says(() => new (class extends null {})(), "super is not a constructor");
says(() => [class {}][0](), "Class constructor cannot be invoked");
says(() => ({ count: shop.count } = shop.staff), "property 'count' of 'undefined'");
says(() => ({ 7: shop.count } = null), "property '7' of 'null'");
says(() => ({} = null), "Cannot destructure 'null'");
says(() => [...shop.staff], "shop.staff is not iterable");
says(() => Math.max(...shop.stock), "shop.stock is not iterable");
says(() => Math.max(0, ...shop["stock"]), 'shop["stock"] is not iterable');
for (const iterator of [[1, 2], { next: 0 }]) {
  const shelf = { [Symbol.iterator]: () => iterator };
  [] = shelf; // which never calls it
  says(() => { for (const item of shelf); }, "does not provide a 'next' method");
  says(() => { const [...items] = shelf; }, "does not provide a 'next' method");
  says(() => (function* () { yield* shelf; })().next(), "does not provide a 'next' method");
}
says(() => Array.from(shop.staff), "undefined is not iterable");

says(() => JSON.parse("<html>"), "Unexpected token '<' in JSON at position 0");
says(() => JSON.parse("[1,\n]"), "token ']' in JSON at position 4 (line 2 column 1)");
says(() => JSON.parse("\ufeff{}"), "token U+FEFF");
says(() => JSON.parse("tru"), "Unexpected end");
shop.stock.owner = shop;
says(() => JSON.stringify(shop), "property 'owner' closes the circle");
shop.stock = [0, shop];
says(() => JSON.stringify(shop), "property '1' closes the circle");
