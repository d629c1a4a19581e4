import { App } from 'stagecraft';
import { GreeterStack } from './stack';

const app = new App();
new GreeterStack(app, 'greeter');
app.synth();
