import { createLogUpdate } from 'log-update';

export type LiveLines = ReturnType<typeof createLogUpdate>;

/** Lines that are redrawn in place. A terminal that was given no size reports 0 by 0, where nothing would be drawn. */
export function liveLines(terminal: NodeJS.WriteStream): LiveLines {
  const sized = {
    isTTY: true,
    write: (text: string) => terminal.write(text),
    get columns() {
      return terminal.columns || undefined;
    },
    get rows() {
      return terminal.rows || undefined;
    },
  };
  return createLogUpdate(sized as unknown as NodeJS.WriteStream, { showCursor: true });
}
