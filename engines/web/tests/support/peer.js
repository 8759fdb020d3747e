import { readFileSync } from "node:fs";
import { Client } from "surefoot";
import { initSync, Match } from "../../wasm/servers/bindings.js";
import { example, seeded, start } from "./native.js";

/** In frames, each way. */
const DELAY = 4;

initSync({ module: readFileSync(new URL("../../wasm/servers/bindings_bg.wasm", import.meta.url)) });

/** A client of a native server, which `web_peer` runs. */
export function meet(test, match, protocol, sample) {
  const { child, line } = start(test, example("web_peer"), [match]);
  return link(protocol, sample, async (datagrams) => {
    child.stdin.write(`${datagrams.map((datagram) => Buffer.from(datagram).toString("hex")).join(" ")}\n`);
    const answers = (await line()).split(" ").filter(Boolean);
    return answers.map((digits) => Buffer.from(digits, "hex"));
  });
}

/** A client of one of `servers.rs`. */
export function meetInProcess(match, protocol, sample) {
  const server = Match[match]();
  return link(protocol, sample, (datagrams, frame) =>
    [...datagrams, new Uint8Array()].flatMap((datagram) => server.exchange(frame, datagram)),
  );
}

/** It loses a tenth of the datagrams, in virtual time. `exchange` runs a frame of the server. */
function link(protocol, sample, exchange) {
  const random = seeded(5);
  const lanes = { up: [], down: [] };
  let [frame, deliver] = [0, undefined];
  const put = (lane, datagram) => random() < 0.1 || lane.push({ due: frame + DELAY, datagram });
  const take = (lane) => lane.splice(0, lane.findLastIndex(({ due }) => due <= frame) + 1).map((sent) => sent.datagram);
  const connection = {
    send: (datagram) => put(lanes.up, datagram),
    listen(receive) {
      deliver = receive;
    },
    close() {},
    closed: new Promise(() => {}),
  };
  const client = new Client(protocol, connection, { sample, clock: () => frame / 60 });

  async function play(frames, inEach = () => client.update()) {
    for (const end = frame + frames; frame < end; frame++) {
      for (const datagram of await exchange(take(lanes.up), frame)) put(lanes.down, datagram);
      take(lanes.down).forEach(deliver);
      inEach();
    }
  }
  return { client, play };
}
