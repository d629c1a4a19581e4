import { isApp, type Program } from '../model/program';
import { printApp, STACK } from './app';
import { printHcl } from './hcl';

/** The files that the user writes. */
export const printProgram = (program: Program) => (isApp(program.form) ? printApp(program) : printHcl(program));

export const stateFileOf = ({ form }: Program) => (isApp(form) ? `terraform.${STACK}.tfstate` : 'terraform.tfstate');

/** Where the engine finds the real configuration. */
export const engineFolderOf = ({ form }: Program) => (isApp(form) ? `cdk.out/stacks/${STACK}` : '.');
