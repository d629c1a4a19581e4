export async function handler({ name = 'world' }) {
  return { greeting: `Hello, ${name}!` };
}
