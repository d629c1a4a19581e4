import fs from 'node:fs';
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { manifestSchema } from '../lib/manifest/schema';

const file = path.join(__dirname, '../lib/manifest/manifest.schema.json');
fs.writeFileSync(file, JSON.stringify(toJsonSchema(manifestSchema), null, 2));
