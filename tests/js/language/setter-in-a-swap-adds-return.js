// A pattern closes its iterator with the `return` that it has by then.
const arrayIterator = Object.getPrototypeOf([].values());
const left = [];
const target = {
  set x(value) {
    arrayIterator.return = function () {
      left.push(this.next().value);
      return {};
    };
    throw new RangeError();
  },
};
assertThrows(RangeError, () => {
  let other;
  [target.x, other] = [1, 2];
});
delete arrayIterator.return;
assertEqual(left, [2]);
