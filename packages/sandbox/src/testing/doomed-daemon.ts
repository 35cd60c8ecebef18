// Launches one request and waits for the test to kill it.
import { createLaunchers } from '../launchers.ts';

const { options, name, request } = JSON.parse(process.argv[2] ?? '');
await createLaunchers(options).get(name).launch(request);
