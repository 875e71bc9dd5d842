import type { Metadata } from 'next';
import { connection } from 'next/server';
import type { CSSProperties, ReactNode } from 'react';
import { Providers } from '@/components/data/providers';
import { Header } from '@/components/shell/header';
import { pageBridge } from '@/lib/server/page-bridge';
import './globals.css';

export const metadata: Metadata = {
  description: "Prow's job queues: why each job waits, and until when.",
};

/** Config is text, and only a plain colour may become CSS. */
const asColor = (text: string | null | undefined): string | undefined =>
  /^(#([\da-f]{3}){1,2}|[a-z]{3,20}|(rgb|hsl)\([\d\s,.%]+\))$/i.test(text ?? '')
    ? (text ?? undefined)
    : undefined;

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await connection();
  const { name, kind, label, clockHeld, branding } = pageBridge().identity();
  const colors = {
    '--brand-header': asColor(branding?.headerColor),
    '--brand-page': asColor(branding?.backgroundColor),
  };
  return (
    <html lang="en" style={colors as CSSProperties}>
      <body>
        <Providers instanceName={name} clockHeld={clockHeld}>
          <a href="#main" className="button absolute top-2 left-2 z-30 not-focus:sr-only">
            Skip to content
          </a>
          <Header demo={kind === 'demo'} label={label} />
          <main
            id="main"
            tabIndex={-1}
            className="mx-auto flex max-w-[84rem] flex-col gap-4 px-3 pt-4 pb-12 outline-none sm:px-6"
          >
            {children}
          </main>
        </Providers>
      </body>
    </html>
  );
}
