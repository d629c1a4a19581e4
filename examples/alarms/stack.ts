// Alarms from a map whose values hold a new topic's ARN. The keys are known, so the instances are too.
import { forEach, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export class AlarmsStack extends Stack {
  readonly topicArn: Token<string>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    this.topicArn = new TerraformData(this, 'topic', { input: 'arn:aws:sns:eu-west-1:123456789012:on-call' }).output;

    const rules = {
      cpu: { threshold: 80, notify: this.topicArn },
      disk: { threshold: 90, notify: this.topicArn },
    };
    const alarms = forEach(this, 'metric', rules, (scope, rule, metric) => {
      return new TerraformData(scope, 'alarm', { input: rule.merge({ metric }) });
    });

    new Output(this, 'thresholds', { value: alarms.map((alarm) => alarm.output.get('threshold')) });
  }
}
