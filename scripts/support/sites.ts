// One local server that stands in for every web site. The browser is told to resolve all hosts to it.

import type { ServerResponse } from "node:http";
import { createServer as createHttpServer, type IncomingMessage } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import type { AddressInfo, Server } from "node:net";
import { generate } from "selfsigned";

export type Responder = (request: IncomingMessage, response: ServerResponse, url: URL) => unknown;

export interface Sites {
  /** Serves HTML, or runs a responder, at one URL; at all that start with it if it ends in `*`. */
  serve(url: string, content: string | Responder, headers?: Record<string, string>): void;
  /** Every request so far, the browser's own included. */
  requests: { method: string; url: string }[];
  ports: { secure: number; plain: number };
  resolverRules: string;
  close(): void;
}

function listen(server: Server): Promise<number> {
  return new Promise((resolve) => {
    server.listen(0, "127.0.0.1", () => resolve((server.address() as AddressInfo).port));
  });
}

export async function startSites(): Promise<Sites> {
  const routes = new Map<string, Responder>();
  const requests: Sites["requests"] = [];
  const answer = (scheme: string) => (request: IncomingMessage, response: ServerResponse) => {
    const url = new URL(`${scheme}://${request.headers.host}${request.url}`);
    requests.push({ method: request.method ?? "", url: url.href });
    const responder =
      routes.get(url.href) ??
      routes.get(url.origin + url.pathname) ??
      [...routes].findLast(([at]) => at.endsWith("*") && url.href.startsWith(at.slice(0, -1)))?.[1];
    if (responder) responder(request, response, url);
    else response.writeHead(404).end();
  };
  const { private: key, cert } = await generate(undefined, { keyType: "ec", algorithm: "sha256" });
  const secure = createHttpsServer({ key, cert }, answer("https"));
  const plain = createHttpServer(answer("http"));
  const [securePort, plainPort] = await Promise.all([listen(secure), listen(plain)]);
  return {
    requests,
    ports: { secure: securePort, plain: plainPort },
    resolverRules: [
      `MAP *:443 127.0.0.1:${securePort}`,
      `MAP * 127.0.0.1:${plainPort}`,
      "EXCLUDE 127.0.0.1",
    ].join(", "),
    serve(url, content, headers = {}) {
      const html: Responder = (_, response) =>
        response
          .writeHead(200, { "content-type": "text/html; charset=utf-8", ...headers })
          .end(content);
      const at = url.endsWith("*") ? url : new URL(url).href.replace(/#.*/, "");
      routes.set(at, typeof content === "string" ? html : content);
    },
    close() {
      for (const server of [secure, plain]) server.close().closeAllConnections();
    },
  };
}
