const ONE_UNIT_EACH = /^[^\r\u0080-\uffff]*$/;
/**
 * Places where the engine certainly starts a new grapheme. Cutting between ASCII characters keeps `Intl.Segmenter`,
 * which is quadratic on Node 20, to short runs. Cutting before a letter that follows a mark keeps to the engine's
 * Unicode 15, where later versions join Indic consonants; Thai and Lao AM are letters that count as marks.
 */
const CERTAIN_BREAK = /(?<=[^\r\P{ASCII}])(?=\p{ASCII})|(?<=[\p{M}\u200d])(?=[^\P{Lo}\u0e33\u0eb3])/u;

let segmenter: Intl.Segmenter | undefined;

/** The characters of a string as the engine's `length`, `substr`, `strrev` and `format` count them. */
export function graphemesOf(text: string): string[] {
  if (ONE_UNIT_EACH.test(text)) return text.split('');
  return text.split(CERTAIN_BREAK).flatMap((run) => {
    if (run.length === 1) return run;
    segmenter ??= new Intl.Segmenter('en');
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}
