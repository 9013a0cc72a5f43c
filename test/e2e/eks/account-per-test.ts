import { Emulator } from '../../support/emulator';

/** Starts one emulator for the file, and hands `prepare` an empty account in it before each test. */
export function accountPerTest(prepare: (aws: Emulator) => unknown): void {
  let server: Emulator;
  let account = 200000000000;
  beforeAll(async () => {
    server = await Emulator.start();
  });
  afterAll(() => server?.stop());
  beforeEach(async () => {
    await prepare(server.in({ account: String(account++) }));
  });
}
