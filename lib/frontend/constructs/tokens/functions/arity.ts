/** The number of arguments, or the least and the most. */
export type Arity = number | readonly [least: number, most: number];

export type Arities<Functions> = Record<keyof Functions, Arity>;

export const atLeast = (least: number): Arity => [least, Infinity];
