// Copied to dist/library/, where it links the library's files to each other. After `jest.resetModules()`, a plain
// `require` on demand would load a second copy of every file, whose classes the first copy does not recognise.
'use strict';
const loaded = new Map();

module.exports = function load(id) {
  if (!id.startsWith('./')) return require(id);
  if (!loaded.has(id)) {
    const exports = {};
    require(id)(exports, load);
    loaded.set(id, exports);
  }
  return loaded.get(id);
};
