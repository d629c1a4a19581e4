import { Undecidable } from './evaluation-error';

const ONE_UNIT_EACH = /^[^\r\u0080-\uffff]*$/;
/**
 * Places where the engine certainly starts a new grapheme. Cutting between ASCII characters keeps `Intl.Segmenter`,
 * which is quadratic on Node 20, to short runs. Cutting before a letter that follows a mark keeps to the engine's
 * Unicode 15, where later versions join Indic consonants; Thai and Lao AM are letters that count as marks. The engine also
 * keeps U+FFFD apart from its neighbours.
 */
const CERTAIN_BREAK =
  /(?<=[^\r\P{ASCII}])(?=\p{ASCII})|(?<=[\p{M}\u200d])(?=[^\P{Lo}\u0e33\u0eb3])|(?=\ufffd)|(?<=\ufffd)/u;
/** Marks that Unicode added or reclassified after version 15. */
const RECENT_MARK =
  // eslint-disable-next-line no-misleading-character-class -- the marks are meant to stand alone
  /[\u0897\u1acf-\u1aeb\u{10d69}-\u{10d6d}\u{10efa}-\u{10efc}\u{113b8}-\u{113e2}\u{11a3a}\u{11b60}-\u{11b67}\u{11f5a}\u{1611e}-\u{1612f}\u{16d63}-\u{16d6a}\u{1e5ee}-\u{1e5ef}\u{1e6e3}-\u{1e6f5}]/u;
const PICTURE = /[\p{So}\p{Extended_Pictographic}]/u;
/** The engine and Node agree on a joiner between two emoji, but not on one between other pictures and marks. */
const STRAY_JOINER =
  /(?<!\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier})?)\u200d|\u200d(?!\p{Extended_Pictographic})/u;

let segmenter: Intl.Segmenter | undefined;

/** A string's characters as the engine's `length`, `substr`, `strrev` and `format` count them. May be `Undecidable`. */
export function graphemesOf(text: string): string[] {
  if (ONE_UNIT_EACH.test(text)) return text.split('');
  if (RECENT_MARK.test(text) || (STRAY_JOINER.test(text) && PICTURE.test(text))) throw new Undecidable();
  return text.split(CERTAIN_BREAK).flatMap((run) => {
    if (run.length === 1) return run;
    segmenter ??= new Intl.Segmenter('en');
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}
