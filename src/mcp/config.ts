/** How to reach one server: with a `command` over stdio, or at a `url`. */
export interface ServerConfig {
  type?: "stdio" | "http" | "sse";
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  /** Where it runs, from the workspace. */
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  /** Its tools that run without asking. "*" is all of them. */
  allow?: string[];
  disabled?: boolean;
}

export interface ServerSurroundings {
  workspace: string;
  /** Posy's home. */
  home: string;
  /** A server's environment, with no provider keys in it. */
  env: NodeJS.ProcessEnv;
  /** What `${NAME}` is looked up in. */
  variables: NodeJS.ProcessEnv;
  fetch?(url: string | URL, init?: RequestInit): Promise<Response>;
}

const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
const SECRET_NAME = /(key|token|secret|password|authorization)$/i;

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function expand(config: ServerConfig, variables: NodeJS.ProcessEnv): ServerConfig {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, name: string, otherwise?: string) => {
      const value = variables[name] || (otherwise ?? variables[name]);
      if (value === undefined) throw new Error(`its settings use the variable ${name}, which is not set`);
      return value;
    });
  const fillValues = (values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
  const { command, args, env, cwd, url, headers } = config;
  return {
    ...config,
    ...{ command: command && fill(command), args: args?.map(fill), url: url && fill(url) },
    ...{ cwd: cwd && fill(cwd), env: fillValues(env), headers: fillValues(headers) },
  };
}

/** The credentials that a server is given, which are kept out of the journal as providers' keys are. */
export function secretsOf(config: ServerConfig, variables: NodeJS.ProcessEnv): string[] {
  const used = [...JSON.stringify(config).matchAll(VARIABLE)].map(([, name = ""]) => [name, variables[name]]);
  return [...used, ...Object.entries({ ...config.env, ...config.headers })].flatMap(([name = "", value]) =>
    value && SECRET_NAME.test(name) && !value.includes("${") ? [value.replace(/^(Bearer|Basic) /i, "")] : [],
  );
}
