'use client';

import {
  CloudOff,
  EyeOff,
  FileWarning,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
  WifiOff,
} from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useLayoutEffect } from 'react';
import type { Notice } from '@/lib/api/notices';
import { BASE_PATH } from '@/lib/api/paths';
import type { Context } from '@/lib/api/rows';
import { useConnection } from '../data/connection';
import { PageStateContext, pageStateOf, usePageState } from '../data/page-state';
import { useRewind } from '../data/url-state';
import type { AnswerState } from '../data/use-answer';
import { Banner } from '../ui/banner';
import { SEVERITY_COLORS } from '../ui/status-color';
import { Time } from '../ui/time';
import { IgnoredParameterBanner } from './ignored-parameter';
import { MessagePage } from './message-page';
import { BackToNow, PastBar } from './rewind';
import { TabTitle } from './tab-title';
import { useRestoreFocus } from './use-restore-focus';

const NOTICE_ICONS: Readonly<Partial<Record<Notice['kind'], LucideIcon>>> = {
  stale: CloudOff,
  config: FileWarning,
  'job-config': FileWarning,
  partial: EyeOff,
};

function NoticeBanner({ notice: { kind, severity, title, detail } }: { notice: Notice }): ReactNode {
  // The bar above has the title, and stays short because it covers part of the screen.
  if (kind === 'past') return <p className="text-muted -mt-2 px-4 text-[13px]">{detail}</p>;
  return (
    <Banner
      color={SEVERITY_COLORS[severity]}
      icon={NOTICE_ICONS[kind] ?? TriangleAlert}
      title={title}
      role={severity === 'error' ? 'alert' : 'note'}
    >
      {detail}
    </Banner>
  );
}

function AsOf({ context: { past, now, source } }: { context: Context }): ReactNode {
  return <Time time={past ? now : (source.observedAt ?? now)} />;
}

function Banners({ context, state }: { context: Context; state: AnswerState<Context> }): ReactNode {
  const { past, notices, ignored } = usePageState();
  return (
    <>
      {(past || state.failure) && (
        <div className="pinned-banners">
          {state.failure && (
            <Banner
              color="status-wrong"
              icon={WifiOff}
              role="alert"
              title="This page is stale: it cannot get a new answer."
            >
              It shows the state at <AsOf context={context} />
              {state.outdated && ', without your last change'}. {state.failure}
            </Banner>
          )}
          {past && <PastBar context={context} />}
        </div>
      )}
      {notices
        .toSorted((a, b) => Number(b.kind === 'past') - Number(a.kind === 'past'))
        .map((notice) => (
          <NoticeBanner key={notice.kind === 'warning' ? notice.title : notice.kind} notice={notice} />
        ))}
      {ignored.map((parameter) => (
        <IgnoredParameterBanner key={parameter.name} parameter={parameter} />
      ))}
      {!past && !ignored.some(({ name }) => name === 'at') && (
        <div className="empty:hidden">
          <BackToNow />
        </div>
      )}
    </>
  );
}

function NoAnswer({
  state: { error, failure },
  notFoundTitle,
}: {
  state: AnswerState<Context>;
  notFoundTitle: string;
}): ReactNode {
  const pathname = usePathname();
  if (failure) {
    return (
      <MessagePage title="This page cannot reach Berth" icon={WifiOff} actions={false}>
        {failure}
      </MessagePage>
    );
  }
  if (!error) return <MessagePage title="Loading…" icon={Hourglass} actions={false} />;
  if (error.code === 'not-found') {
    return (
      <>
        <MessagePage title={notFoundTitle}>{error.message}</MessagePage>
        <div className="flex justify-center">
          <BackToNow />
        </div>
      </>
    );
  }
  if (error.code === 'not-ready') {
    return (
      <MessagePage
        title="Berth has not seen the jobs yet"
        icon={Hourglass}
        actions={<span className="text-muted">Berth keeps trying, and this page fills in by itself.</span>}
      >
        {error.message}
      </MessagePage>
    );
  }
  if (error.code === 'busy') {
    return (
      <MessagePage
        title="Berth is busy"
        icon={Hourglass}
        actions={<span className="text-muted">This page asks again by itself.</span>}
      >
        {error.message}
      </MessagePage>
    );
  }
  const reload = (
    <a href={BASE_PATH + pathname} className="button">
      Open this page afresh
    </a>
  );
  return (
    <MessagePage title="Berth cannot answer that" icon={TriangleAlert} actions={reload}>
      {error.message}
    </MessagePage>
  );
}

interface Props<Answer> {
  readonly state: AnswerState<Answer>;
  /** The title of the browser's tab. */
  readonly title: string;
  /** The URL of the tab's icon, if it is not Berth's own. */
  readonly icon?: string | null;
  readonly notFoundTitle?: string;
  readonly children: (answer: Answer) => ReactNode;
}

/** Works out the page's state from its main answer, and shows whatever limits the trust in that answer. */
export function PageFrame<Answer extends Context>({
  state,
  title,
  icon,
  notFoundTitle = 'Not found',
  children,
}: Props<Answer>): ReactNode {
  const { answer, outdated, failure } = state;
  const { stream, clockHeld, reportStatus } = useConnection();
  const { at } = useRewind();
  const pageState = pageStateOf({ ...state, stream, clockHeld, rewound: Boolean(at) });
  // A layout effect changes the light in the same frame as the banners.
  useLayoutEffect(() => {
    reportStatus(pageState.status);
    return () => reportStatus(null);
  }, [pageState.status, reportStatus]);
  useRestoreFocus();
  return (
    <PageStateContext value={pageState}>
      {answer ? (
        <>
          <TabTitle title={title} now={answer.now} icon={icon} />
          <Banners context={answer} state={state} />
          <div
            aria-busy={outdated && !failure}
            className="flex flex-col gap-4 transition-opacity aria-busy:opacity-50 aria-busy:delay-300"
          >
            {children(answer)}
          </div>
          <p className="text-muted text-center text-xs">
            Namespace {answer.config.namespace}, as of <AsOf context={answer} />
          </p>
        </>
      ) : (
        <NoAnswer state={state} notFoundTitle={notFoundTitle} />
      )}
    </PageStateContext>
  );
}
