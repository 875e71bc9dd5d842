import { z } from 'zod';

// Go reads null, an empty string and a missing field alike.
const text = z
  .string()
  .nullish()
  .transform((value) => value || undefined)
  .optional();
const flag = z.boolean().nullish();
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const name = z.string().min(1);

const clusterSchema = z.object({
  server: name,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: z.array(z.object({ name, extension: z.unknown() })).nullish(),
});

const execSchema = z.object({
  apiVersion: text,
  command: name,
  args: z.array(scalar).nullish(),
  env: z.array(z.object({ name, value: scalar.nullish() })).nullish(),
  interactiveMode: text,
  provideClusterInfo: flag,
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  /** The spelling of `tokenFile` that JavaScript's Kubernetes client reads. */
  'token-file': text,
  username: text,
  password: scalar.nullish(),
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).nullish(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
  exec: execSchema.nullish(),
  'auth-provider': z.looseObject({ name }).nullish(),
});

const contextSchema = z.object({ cluster: name, user: text, namespace: text });

/** The fields of a kubeconfig that decide how kubectl connects, under their own names. */
export const kubeconfigSchema = z.object({
  'current-context': text,
  clusters: z.array(z.object({ name, cluster: clusterSchema })).nullish(),
  contexts: z.array(z.object({ name, context: contextSchema })).nullish(),
  users: z.array(z.object({ name, user: userSchema.nullish() })).nullish(),
});

export type Kubeconfig = z.infer<typeof kubeconfigSchema>;
export type ClusterEntry = z.infer<typeof clusterSchema>;
export type UserEntry = z.infer<typeof userSchema>;
export type ExecEntry = z.infer<typeof execSchema>;
