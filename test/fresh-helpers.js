// Runs before each test file that shares a process, so that the helpers set up and clean up for that file.
import { vi } from 'vitest';

vi.resetModules();
