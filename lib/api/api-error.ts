export type ErrorCode =
  | 'bad-request'
  | 'not-found'
  | 'method-not-allowed'
  | 'query-too-long'
  | 'too-many-streams'
  | 'busy'
  | 'not-ready'
  | 'internal';

export const STATUS_OF: Readonly<Record<ErrorCode, number>> = {
  'bad-request': 400,
  'not-found': 404,
  'method-not-allowed': 405,
  'query-too-long': 414,
  'too-many-streams': 503,
  busy: 503,
  'not-ready': 503,
  internal: 500,
};

/** A request that has no answer. The message is for the person who made it. */
export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
