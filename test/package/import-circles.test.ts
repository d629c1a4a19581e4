import path from 'node:path';
import { sortByDependency } from '../../lib/analysis/sort';
import { readFiles, REPOSITORY } from '../support/project';

test('no file of lib/ imports itself by way of others, not even for a type', () => {
  const files = readFiles(path.join(REPOSITORY, 'lib'));
  const importsOf = (file: string) =>
    [...files[file]!.matchAll(/(?:from |require\(|import )'(\.[^']*)'/g)].flatMap(([, target]) => {
      const stem = path.join(path.dirname(file), target!);
      return [`${stem}.ts`, path.join(stem, 'index.ts')].filter((one) => one in files);
    });
  const { order, cycles } = sortByDependency(Object.keys(files), importsOf);
  expect(order.flatMap(importsOf).length).toBeGreaterThan(order.length);
  expect(cycles).toEqual([]);
});
