import { Client } from "surefoot";
import { example, seeded, start } from "./native.js";

/** In frames, each way. */
const DELAY = 4;

/** A client of a native server, through a link that loses a tenth of the datagrams, in virtual time. */
export function meet(test, match, protocol, sample) {
  const { child, line } = start(test, example("web_peer"), [match]);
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
      child.stdin.write(
        `${take(lanes.up)
          .map((datagram) => Buffer.from(datagram).toString("hex"))
          .join(" ")}\n`,
      );
      for (const digits of (await line()).split(" ").filter(Boolean)) put(lanes.down, Buffer.from(digits, "hex"));
      take(lanes.down).forEach(deliver);
      inEach();
    }
  }
  return { client, play };
}
