const asPattern = (line: string) =>
  line
    .split('…')
    .map((part) => part.replace(/[^\w\s]/g, '\\$&'))
    .join('.*');

/** Matches output that has the lines which a page shows, in their order. `…` stands for any text. */
export const asShown = (shown: string) =>
  expect.stringMatching(
    new RegExp(
      shown
        .split('\n')
        .filter((line) => line !== '' && line !== '…')
        .map(asPattern)
        .join('[^]*'),
    ),
  );
