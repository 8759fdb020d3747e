import { refuseUnknown } from "../values.js";

/** In datagrams. */
const QUEUE = 256;

/** Carries datagrams to a server and back. It may lose, repeat and reorder them. `connect` makes one, or write your own. */
export interface Connection {
  send(datagram: Uint8Array): void;
  /** Called once, by the client that takes it over. */
  listen(receive: (datagram: Uint8Array) => void): void;
  close(): void;
  /** Resolves when it has ended, with the reason. It never rejects. */
  readonly closed: Promise<string>;
}

export interface ConnectOptions {
  /** A connect token, as Rust's `Token::to_bytes` gives it. An open server needs none. */
  token?: Uint8Array;
  /** For a server with a certificate for development: its SHA-256, in hexadecimal. */
  certificateHash?: string;
  /** In seconds. Default: 10. */
  timeout?: number;
}

/** Why this page cannot `connect`, in words for a player, or `undefined` if it can. */
export function whyNoWebTransport(): string | undefined {
  if (globalThis.isSecureContext === false)
    return "This page did not come by HTTPS, so the browser lets it use no WebTransport.";
  if (typeof WebTransport === "undefined") return "This browser has no WebTransport, which playing online needs.";
  return undefined;
}

/** Opens a WebTransport session with a Surefoot server, such as `https://example.com:5761`. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Connection> {
  refuseUnknown(options, ["token", "certificateHash", "timeout"]);
  const lack = whyNoWebTransport();
  if (lack) throw new Error(lack);
  const { token, certificateHash, timeout = 10 } = options;
  const serverCertificateHashes = certificateHash ? [{ algorithm: "sha-256", value: fromHex(certificateHash) }] : [];
  const session = new WebTransport(url, { serverCertificateHashes, congestionControl: "low-latency" });
  const lost = session.closed.then(ignore, ignore);
  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    session.close();
  }, 1000 * timeout);
  try {
    await session.ready;
    // Browsers do not show why QUIC closed, so the server says that on the stream that brought it the token.
    const greeting = await session.createBidirectionalStream();
    const writer = greeting.writable.getWriter();
    if (token) await writer.write(token);
    await writer.close();
    const farewell = new Response(greeting.readable).text().catch(ignore);
    return carry(
      session,
      farewell.then(async (reason) => reason || (await lost) || "the connection was lost"),
    );
  } catch (cause) {
    session.close();
    const why = isLate ? `it did not answer in ${timeout} s` : "it is not there, or its certificate is not trusted";
    throw new Error(`cannot connect to ${url}: ${why}`, { cause });
  } finally {
    clearTimeout(deadline);
  }
}

function carry(session: WebTransport, closed: Promise<string>): Connection {
  // The standard has replaced `writable`, which is all that Chromium and Firefox have.
  const datagrams = session.datagrams as { writable: WritableStream; createWritable?: () => WritableStream };
  // By default a browser keeps one datagram each way, so a slow frame would lose or hold back all the others.
  Object.assign(session.datagrams, { incomingHighWaterMark: QUEUE, outgoingHighWaterMark: QUEUE });
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const close = () => session.close();
  closed.then(close).catch(ignore);
  return {
    closed,
    close,
    send(datagram) {
      writer.write(datagram).catch(ignore);
    },
    async listen(receive) {
      const reader = session.datagrams.readable.getReader();
      for (let next = await reader.read().catch(ignore); next?.value; next = await reader.read().catch(ignore)) {
        receive(next.value);
      }
    },
  };
}

function fromHex(hash: string): Uint8Array<ArrayBuffer> {
  const digits = hash.replaceAll(":", "").trim();
  if (!/^[0-9a-f]{64}$/i.test(digits)) throw new RangeError("certificateHash must be 64 hexadecimal digits");
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

/** For failures that `closed` reports. */
function ignore(): undefined {}
