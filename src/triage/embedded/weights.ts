import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { UserError } from "../../protocol/errors.ts";

// Node has WebAssembly, but TypeScript describes it only among the browser's types.
declare const WebAssembly: {
  Memory: new (limits: { initial: number }) => { buffer: ArrayBuffer };
  instantiate(code: Uint8Array, imports: object): Promise<{ instance: { exports: unknown } }>;
};

type Kernel = (...pointersAndSizes: number[]) => void;
/** The functions of assembly/kernels.ts. */
export type Kernels = Record<"quantise" | "linear" | "gelu" | "addAndNorm" | "attend", Kernel>;

export interface Shape {
  depth: number;
  /** The context's tokens pass through this many layers, and later layers read them as they then are. */
  contextDepth: number;
  contextPosition: number;
  heads: number;
}

export interface Tensor {
  /** Its byte offset in the memory. */
  at: number;
  shape: number[];
}

/** The weights, in the memory that the kernels work in. */
export interface Weights {
  kernels: Kernels;
  memory: ArrayBuffer;
  shape: Shape;
  tensor(name: string): Tensor;
  /** Sets aside working memory, and returns its byte offset. */
  reserve(bytes: number): number;
}

const PAGE = 65_536;
const WORKING_BYTES = 48 * PAGE;

/** A file in the package's weights/ folder, which is as near to the bundle as to the source, but not equally deep. */
export function weightsFile(name: string): URL {
  let folder = new URL(".", import.meta.url);
  while (!existsSync(new URL("package.json", folder)) && folder.pathname !== "/") folder = new URL("..", folder);
  return new URL(`weights/${name}`, folder);
}

type Header = Record<string, { shape: number[]; data_offsets: [number, number] }> & { __metadata__: { shape: string } };

/** Reads a safetensors file straight into WebAssembly memory, off the main thread and with no copy. */
export async function loadWeights(path: URL): Promise<Weights> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const headerLength = Number((await file.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE());
    const dataLength = size - 8 - headerLength;
    const damaged = new UserError(`${fileURLToPath(path)} is damaged. Install Posy again.`);
    if (dataLength <= 0) throw damaged;
    const header: Header = JSON.parse(String((await file.read(Buffer.alloc(headerLength), 0, headerLength, 8)).buffer));

    const memory = new WebAssembly.Memory({ initial: Math.ceil((WORKING_BYTES + dataLength) / PAGE) });
    const [{ bytesRead }, { instance }] = await Promise.all([
      file.read(new Uint8Array(memory.buffer), WORKING_BYTES, dataLength, 8 + headerLength),
      readFile(weightsFile("kernels.wasm")).then((code) => WebAssembly.instantiate(code, { env: { memory } })),
    ]);

    if (Object.values(header).some((entry) => "data_offsets" in entry && entry.data_offsets[1] > bytesRead))
      throw damaged;

    // The first page is left to the kernels' own constants.
    let free = PAGE;
    return {
      kernels: instance.exports as Kernels,
      memory: memory.buffer,
      shape: JSON.parse(header.__metadata__.shape),
      tensor(name): Tensor {
        const entry = header[name];
        if (!entry) throw damaged;
        return { at: WORKING_BYTES + entry.data_offsets[0], shape: entry.shape };
      },
      reserve(bytes): number {
        free += bytes;
        if (free > WORKING_BYTES) throw new Error("The network needs more working memory than was set aside.");
        return free - bytes;
      },
    };
  } finally {
    await file.close();
  }
}
