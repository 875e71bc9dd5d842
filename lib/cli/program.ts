import { Command, type Option } from 'commander';
import { InputError } from '@/lib/domain/input-error';
import { listOf, printable } from '@/lib/domain/words';
import { version } from '@/package.json';
import { configInputs } from './config-inputs';
import * as flags from './flags';
import { addHistoryCommands } from './history-commands';
import { withoutPasswords } from './without-passwords';
import { type PlanFlags, scheduleFlags, sizeFlags, stepRegistryFlag, trafficFlags } from './plan-flags';

// Each command is imported when it runs, so that `berth status` never loads the web server.

const ENVIRONMENT_HELP = `
Each flag has an environment variable: --config-path is BERTH_CONFIG_PATH.
Put commas between repeated values. A flag wins over its variable.
Exit status: 0 success; 1 not found, a failed check, or a wait that
cannot come true; 2 bad usage or input; 3 a wait that timed out.`;

const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

function addCommand(
  program: Command,
  usage: string,
  summary: string,
  options: Option[],
  help: string,
): Command {
  const command = program.command(usage, { isDefault: usage === 'serve' }).description(summary);
  for (const option of options) command.addOption(option);
  return command
    .addHelpText('after', help)
    .hook('preAction', () => flags.applyEnvironment(command, process.env));
}

export function createProgram(): Command {
  const program = new Command('berth')
    .description("Shows Prow's job queues, and explains why each job waits and until when.")
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(`berth: ${printable(withoutPasswords(text).replace(/^error: /, ''))}\n`),
    })
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('afterAll', ENVIRONMENT_HELP)
    .addHelpText(
      'after',
      examples(
        'berth                                        the demo',
        'berth --from-deck https://prow.example.org   your Prow, with no credentials',
        'berth --config-path config.yaml              your cluster',
        'berth serve --help                           every source and config flag',
      ),
    );
  const reading = (): Option[] => [
    ...flags.sourceFlags(),
    ...flags.configFileFlags(),
    stepRegistryFlag(),
    ...flags.configMapFlags(),
    ...flags.viewFlags(),
    flags.historyFlag(),
  ];

  addCommand(
    program,
    'serve',
    'run the dashboard (the default command)',
    [...flags.listenFlags(), ...reading(), flags.keepFlag()],
    examples(
      'berth serve --from-deck https://prow.example.org',
      'berth serve --config-map config --namespace ci',
    ),
  )
    .allowExcessArguments()
    .action(async (given: flags.Flags, { args: [stray] }: Command) => {
      if (stray !== undefined) {
        const names = listOf(program.commands.map((command) => command.name()));
        throw new InputError(`"${stray}" is not a command. The commands are ${names}.`);
      }
      await (await import('./serve-command')).runServe(given, version);
    });

  addCommand(
    program,
    'status [queue]',
    "list queues, jobs' own limits and waiting jobs",
    [flags.jobFlag(), flags.maintenanceFlag(), flags.outputFlag(), flags.watchFlag(), ...reading()],
    examples(
      'berth status gpu --watch --from-deck https://prow.example.org',
      'berth status gpu --maintenance 6h',
      'berth status --job post-acme-publish',
      'kubectl get prowjobs -o json | berth status --prowjobs - --config-path config.yaml',
    ),
  ).action(async (queue: string | undefined, given: flags.Flags) =>
    (await import('./status-command')).runStatus(queue, given),
  );

  addCommand(
    program,
    'why <ref>',
    'explain why a job waits',
    [flags.outputFlag(), ...reading()],
    `\n<ref> is a ProwJob's name or its first 8 characters, a job or queue name,\norg/repo#12, a pull request's URL, a Deck URL or a Spyglass artifact path.\n` +
      examples("berth why 'acme/api#12' --from-deck https://prow.example.org", 'berth why gpu'),
  ).action(async (ref: string, given: flags.Flags) => (await import('./why-command')).runWhy(ref, given));

  addCommand(
    program,
    'wait <ref>',
    'block until a job starts or ends, or a queue is idle',
    [...flags.waitFlags(), flags.outputFlag(), ...reading()],
    `\n<ref> is anything that berth why takes.\n` +
      examples("berth wait 'acme/api#12' --for success --timeout 3h", 'berth wait gpu --for idle'),
  ).action(async (ref: string, given: flags.Flags) => {
    process.exitCode = await (await import('./wait-command')).runWait(ref, given);
  });

  addCommand(
    program,
    'replay [queue]',
    'play recent traffic again at another capacity',
    [flags.jobFlag(), flags.capacityFlag(), flags.outputFlag(), ...reading()],
    examples('berth replay gpu --capacity 6', 'berth replay --job post-acme-publish --capacity 2'),
  ).action(async (queue: string | undefined, given: flags.Flags) =>
    (await import('./replay-command')).runReplay(queue, given),
  );

  addCommand(
    program,
    'size [queue]',
    'find the smallest capacity that keeps waits short',
    [...sizeFlags(), flags.outputFlag(), ...reading()],
    examples(
      'berth size gpu --p90 15m',
      'berth size --job post-acme-publish --p90 10m',
      "berth size --jobs '*-e2e-metal' --as acme-metal --p90 30m --release-repo . --from-deck https://prow.example.org",
    ),
  ).action(async (queue: string | undefined, given: PlanFlags) =>
    (await import('./size-command')).runSize(queue, given),
  );

  addCommand(
    program,
    'schedule <queue>',
    "list a queue's coming periodic runs, and stagger crons that collide",
    [...scheduleFlags(), flags.outputFlag(), ...reading()],
    examples('berth schedule gpu --hours 168 --release-repo . --from-deck https://prow.example.org'),
  ).action(async (queue: string, given: PlanFlags) =>
    (await import('./schedule-command')).runSchedule(queue, given),
  );

  addCommand(
    program,
    'check',
    'check queue config before it merges; needs no cluster',
    [
      flags.outputFlag('junit', 'markdown'),
      ...flags.checkFlags(),
      ...trafficFlags(),
      ...flags.configFileFlags(),
      stepRegistryFlag(),
    ],
    examples(
      'berth check --config-path config.yaml --job-config-path jobs',
      'berth check --release-repo . --deployed https://prow.example.org -o markdown',
      'berth check --release-repo . --deployed ../base --prowjobs prowjobs.json',
    ),
  ).action(async (given: flags.Flags) => {
    const inputs = configInputs(given);
    if (!inputs) throw new InputError('There is nothing to check. Give --config-path or --release-repo.');
    const { runCheckCommand } = await import('./check-command');
    process.exitCode = await runCheckCommand(inputs, { ...given, strict: given.strict ?? false });
  });

  addHistoryCommands({ add: addCommand.bind(null, program), examples, reading });

  return program;
}
