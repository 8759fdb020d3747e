/** The settings whose values are the library's words too. */
const SPELT = ["preset", "feel"];

const snake = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

const camel = (text: string) => text.replace(/(?<=[a-z0-9])_([a-z])/g, (_, small: string) => small.toUpperCase());

/** @internal Settings as Rust and its files spell them. Those that are spelt so already pass unchanged. */
export function respell(settings: unknown): unknown {
  if (Array.isArray(settings)) return settings.map(respell);
  if (typeof settings !== "object" || settings === null) return settings;
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [snake(name), SPELT.includes(name) ? snake(String(value)) : respell(value)]),
  );
}

/** @internal Has an error name settings as TypeScript spells them. */
export function respelling<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof Error) cause.message = camel(cause.message);
    throw cause;
  }
}
