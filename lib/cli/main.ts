#!/usr/bin/env node
import path from 'node:path';
import { requireCached } from './code-cache';

requireCached(path.join(__dirname, 'start.js'));
