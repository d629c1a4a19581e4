// As much of vitest as the manual uses, since it is not a dependency.
export interface Assertion<T = any> {
  toBe(expected: T): void;
}

type Matcher = (subject: unknown, ...expected: never[]) => { pass: boolean; message(): string };

export declare const expect: {
  <T>(subject: T): Assertion<T>;
  extend(matchers: Record<string, Matcher>): void;
};
