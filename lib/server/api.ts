import type { Hono } from 'hono';
import type { BlankEnv } from 'hono/types';
import type { Answers } from './answers';
import { questionRoutes } from './question';
import { errorReply, send } from './reply';

/** The JSON API, with a route for each of `ENDPOINTS`. Pages rendered on the server ask it too. */
export const createApi = (answers: Answers, onFault: (error: unknown) => void): Hono =>
  questionRoutes<BlankEnv>(async (question, context) =>
    send(context, await answers.ask(question, context.req.raw.signal)),
  ).onError((error, context) => send(context, errorReply(error, onFault)));
