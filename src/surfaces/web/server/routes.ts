import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import * as z from "zod/mini";
import { messageOf, UserError } from "../../../protocol/errors.ts";
import { checkCommand } from "../../parse-command.ts";
import { checkAddress, checkToken, type Place } from "./access.ts";
import type { HostedRoom } from "./hosted-room.ts";
import type { House } from "./house.ts";
import { allowance, SERVER_LIMITS } from "./limits.ts";
import { ICON, PAGE } from "./shell.ts";

export interface Site extends Place {
  house: House;
  token: string;
  /** Lets its holder send notices, and nothing else. */
  noticeToken?: string;
  /** The folder that holds the page's script and styles. */
  pages: string;
}

const JSON_TYPE = { "content-type": "application/json" };
const roomName = z.optional(z.string().check(z.minLength(1)));

/** The page, which holds nothing of any room's, and the API behind its token. */
export function createRoutes(site: Site): Hono {
  const { house } = site;
  const app = new Hono();
  const mayNotify = allowance(SERVER_LIMITS.notices);
  const bearing =
    (...tokens: (string | undefined)[]): MiddlewareHandler =>
    (c, next) => {
      checkToken(c.req.header("authorization")?.replace(/^Bearer +/i, ""), tokens);
      return next();
    };
  const limited = bodyLimit({
    maxSize: SERVER_LIMITS.bodyBytes,
    onError: () => {
      throw new HTTPException(413, { message: `The request is over ${SERVER_LIMITS.bodyBytes / 1024} kB.` });
    },
  });

  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: "DENY",
      contentSecurityPolicy: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'"],
        imgSrc: ["'self'", "data:"],
        connectSrc: ["'self'"],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
        requireTrustedTypesFor: ["'script'"],
      },
    }),
    (c, next) => {
      c.header("cache-control", "no-store");
      checkAddress(site, c.req.header("host"), c.req.header("origin"));
      return next();
    },
  );

  app.get("/", (c) => c.html(PAGE));
  app.get("/icon.svg", (c) => c.body(ICON, 200, { "content-type": "image/svg+xml" }));
  for (const [file, type] of Object.entries({ "web.js": "text/javascript", "web.css": "text/css" }))
    app.get(`/${file}`, async (c) =>
      c.body(await readFile(join(site.pages, file), "utf8"), 200, { "content-type": `${type}; charset=utf-8` }),
    );

  app.post("/api/notices", bearing(site.noticeToken, site.token), limited, async (c) => {
    if (!mayNotify()) {
      c.header("retry-after", "1");
      throw new HTTPException(429, { message: "Notices are coming faster than one a second. Send this one again." });
    }
    const { room, ...body } = await bodyOf(
      c,
      z.looseObject({ room: roomName }),
      '{"room":"NAME","source":"ci","text":"…"}',
    );
    const parsed = checkCommand({ source: "outside", ...body, type: "notify" });
    if ("error" in parsed) throw new HTTPException(400, { message: parsed.error.message.replace("command", "notice") });
    const [refusal] = (await addressee(house, room)).send(parsed.command);
    if (refusal) throw new HTTPException(422, { message: refusal.message });
    return c.json({ queued: true }, 202);
  });

  app.use("/api/*", bearing(site.token));
  app.get("/api/rooms", (c) => c.json(house.list()));
  app.post("/api/rooms", limited, async (c) => {
    const { name } = await bodyOf(c, z.strictObject({ name: roomName }), '{"name":"NAME"} or {}');
    return c.json({ name: (await house.create(name?.normalize())).name });
  });
  const named = (c: Context): Promise<HostedRoom> => house.find(c.req.param("name")?.normalize() ?? "");
  app.get("/api/rooms/:name", async (c) => c.json((await named(c)).arrival()));
  app.get("/api/rooms/:name/before/:index{\\d+}", async (c) =>
    c.body(`[${(await named(c)).before(Number(c.req.param("index"))).join(",")}]`, 200, JSON_TYPE),
  );
  app.get("/api/rooms/:name/timeline", async (c) => c.body(await (await named(c)).timeline.saved(), 200, JSON_TYPE));
  app.get("/api/rooms/:name/timeline/:span{\\d+}", async (c) =>
    c.json({ text: (await named(c)).timeline.outputOf(Number(c.req.param("span"))) }),
  );

  app.notFound((c) => c.json({ error: "There is nothing at this address." }, 404));
  // A refused request's body may be unread, so its connection cannot carry another.
  app.onError((error, c) => c.json({ error: messageOf(error) }, statusOf(error), { connection: "close" }));
  return app;
}

export function statusOf(error: unknown): HTTPException["status"] {
  return error instanceof HTTPException ? error.status : error instanceof UserError ? 409 : 500;
}

async function bodyOf<Body>(c: Context, schema: z.ZodMiniType<Body>, example: string): Promise<Body> {
  const text = await c.req.text();
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new HTTPException(400, { message: `The body must be one JSON object, such as ${example}.` });
  }
}

/** A notice's sender is told no room's name. */
async function addressee(house: House, name?: string): Promise<HostedRoom> {
  const [only, ...others] = name === undefined ? house.names : [name.normalize()];
  if (only !== undefined && others.length === 0) return house.create((await house.find(only)).name);
  throw new HTTPException(400, { message: 'Name the room that the notice is for: --room, or the field "room".' });
}
