/** Parts the engine's arguments into those of some flags, each as `-name=value`, and the others. `names` is a pattern. */
export function splitFlag(args: readonly string[], names: string): { own: string[]; others: string[] } {
  const flag = new RegExp(`^--?(${names})(=.*)?$`, 's');
  const [own, others]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = flag.exec(args[at] ?? '') ?? [];
    if (name === undefined) others.push(args[at] ?? '');
    else own.push(`-${name}${value ?? `=${args[++at] ?? ''}`}`);
  }
  return { own, others };
}
