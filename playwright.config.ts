import { defineConfig } from '@playwright/test';
import { findTool } from './e2e/support/tools';

/** Chromium keeps only the last such flag, so this repeats the features that Playwright turns off. */
const DISABLED_FEATURES = [
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
  // Each window would load the pages of its address bar, which takes a second of CPU for every test.
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

export default defineConfig({
  testDir: 'e2e/browser',
  globalSetup: './e2e/browser/start-demo.ts',
  workers: 2,
  // These only end a test that hangs, so they allow for a very busy machine.
  timeout: 300_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 900 },
    launchOptions: {
      executablePath: findTool('chromium') ?? undefined,
      args: ['--disable-gpu', '--disable-quic', `--disable-features=${DISABLED_FEATURES.join()}`],
    },
  },
});
