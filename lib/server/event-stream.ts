import type { ServerResponse } from 'node:http';
import { type Gzip, constants, createGzip } from 'node:zlib';

/** Each of thousands of streams has a compressor, which takes about 40 KB with these settings. */
const SMALL_GZIP = { flush: constants.Z_SYNC_FLUSH, windowBits: 12, memLevel: 4, chunkSize: 4096 };

export interface StreamOptions {
  readonly gzip: boolean;
  /** A client that is this far behind has stopped reading, and is dropped. */
  readonly maxUnsentBytes: number;
}

/** One client's server-sent events. */
export class EventStream {
  private readonly compressor: Gzip | null;
  private preamble = 'retry: 1000\n';

  constructor(
    private readonly response: ServerResponse,
    private readonly options: StreamOptions,
  ) {
    this.compressor = options.gzip ? createGzip(SMALL_GZIP) : null;
    this.compressor?.on('data', (bytes: Buffer) => response.write(bytes)).on('end', () => response.end());
    response.once('close', () => this.compressor?.destroy());
  }

  /** `data` is JSON on one line. */
  send(event: string, data: string): void {
    if (this.response.writableLength > this.options.maxUnsentBytes) this.response.destroy();
    else this.write(`${this.preamble}event: ${event}\ndata: ${data}\n\n`);
    this.preamble = '';
  }

  end(): void {
    (this.compressor ?? this.response).end();
  }

  private write(text: string): void {
    const sink = this.compressor ?? this.response;
    if (!sink.writableEnded && !sink.destroyed) sink.write(text);
  }
}
