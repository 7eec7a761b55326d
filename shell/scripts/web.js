// structuredClone, atob and btoa, from https://html.spec.whatwg.org. What they make or throw
// belongs to the program's context, so it comes from that context's constructors.
/* exported structuredClone, atob, btoa */
"use strict";

/** In place of a DOMException. @param {string} name @param {string} message */
const namedError = (name, message) => Object.assign(new (host.builtin("Error"))(message), { name });

/** @param {any[]} values @returns {string} */
function firstAsText(values) {
  if (values.length === 0) throw new (host.builtin("TypeError"))("An argument is required");
  return `${values[0]}`;
}

/** @param {any[]} values */
function btoa(...values) {
  const text = firstAsText(values);
  if (/[^\0-\xff]/.test(text))
    throw namedError("InvalidCharacterError", "btoa takes only characters up to U+00FF");
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)).toBase64();
}

/** @param {any[]} values */
function atob(...values) {
  const text = firstAsText(values);
  let bytes;
  try {
    bytes = Uint8Array.fromBase64(text);
  } catch {
    throw namedError("InvalidCharacterError", "The string is not base64");
  }
  const CHUNK = 4096;
  let decoded = "";
  for (let at = 0; at < bytes.length; at += CHUNK)
    decoded += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK));
  return decoded;
}

/** @param {any} value */
const cannotClone = (value) =>
  namedError("DataCloneError", `${inspect(value, { depth: -1 })} could not be cloned`);

/** @param {object} object @param {string} key @param {any} value */
const defineData = (object, key, value, enumerable = true) =>
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

/** @param {string} name @param {any[]} values */
const make = (name, ...values) => new (host.builtin(name))(...values);

/** @param {any} buffer */
function copyBuffer(buffer) {
  if (buffer.detached) throw cannotClone(buffer);
  const { byteLength, maxByteLength, resizable } = buffer;
  const copy = make("ArrayBuffer", byteLength, resizable ? { maxByteLength } : {});
  new Uint8Array(copy).set(new Uint8Array(buffer));
  return copy;
}

/** @param {any} error */
function copyError(error) {
  const name = /^(Eval|Range|Reference|Syntax|Type|URI)Error$/.test(error.name)
    ? error.name
    : "Error";
  const copy = make(name, ownValue(error, "message"));
  copy.stack = error.stack;
  return copy;
}

/** Without its properties or members. @param {any} value @param {(value: any) => any} clone */
function emptyCopy(value, clone) {
  const kind = host.kindOf(value);
  if (/^(BOOLEAN|NUMBER|STRING|BIGINT)_OBJECT$/.test(kind))
    return host.builtin("Object")(host.peek(value));
  switch (kind) {
    case "OBJECT":
      return make("Object");
    case "ARRAY":
      return make("Array", value.length);
    case "MAP":
      return make("Map");
    case "SET":
      return make("Set");
    case "DATE":
      return make("Date", host.peek(value));
    case "REGEXP":
      return make("RegExp", value);
    case "ERROR":
      return copyError(value);
    case "ARRAY_BUFFER":
      return copyBuffer(value);
    case "SHARED_ARRAY_BUFFER":
      return value;
    case "DATA_VIEW":
      return make("DataView", clone(value.buffer), value.byteOffset, value.byteLength);
    case "TYPED_ARRAY": {
      const type = Reflect.get(TypedArray.prototype, Symbol.toStringTag, value);
      return make(type, clone(value.buffer), value.byteOffset, value.length);
    }
  }
  throw cannotClone(value);
}

/** @param {any} value @param {any} copy @param {(value: any) => any} clone */
function fillCopy(value, copy, clone) {
  const kind = host.kindOf(value);
  if (kind === "MAP")
    for (const [k, v] of [...Map.prototype.entries.call(value)])
      Map.prototype.set.call(copy, clone(k), clone(v));
  if (kind === "SET")
    for (const member of [...Set.prototype.values.call(value)])
      Set.prototype.add.call(copy, clone(member));
  if (kind === "ERROR" && Object.hasOwn(value, "cause"))
    defineData(copy, "cause", clone(value.cause), false);
  if (kind !== "OBJECT" && kind !== "ARRAY") return;
  for (const key of Object.keys(value)) {
    if (!Object.hasOwn(value, key)) continue; // a getter has deleted it
    if (key in copy) defineData(copy, key, clone(value[key]));
    else copy[key] = clone(value[key]);
  }
}

/** Objects are filled from a queue, so that depth needs no stack. @param {any[]} values */
function structuredClone(...values) {
  if (values.length === 0) firstAsText(values);
  const [root, options] = values;
  const transfers = [...(options?.transfer ?? [])];
  const buffers = new Set(transfers.filter((buffer) => host.kindOf(buffer) === "ARRAY_BUFFER"));
  if (buffers.size < transfers.length)
    throw namedError("DataCloneError", "Only an ArrayBuffer can be transferred, and only once");

  const copies = new Map();
  /** @param {any} value */
  const clone = (value) => {
    if (typeof value === "symbol") throw cannotClone(value);
    if (!isObject(value)) return value;
    if (!copies.has(value)) copies.set(value, emptyCopy(value, clone));
    return copies.get(value);
  };
  transfers.forEach(clone);
  const result = clone(root);
  for (const [value, copy] of copies) fillCopy(value, copy, clone);
  for (const buffer of transfers) buffer.transfer(0);
  return result;
}
