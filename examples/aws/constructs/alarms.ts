import { Construct, forEach, token, type Input } from 'stagecraft';
import { CloudwatchMetricAlarm } from '../.gen/aws/cloudwatch-metric-alarm';

export interface Alarm {
  readonly namespace: string;
  readonly metricName: string;
  /** For the sum over five minutes. */
  readonly threshold: number;
  readonly topicArn: string;
}

/** An alarm for each entry. The keys are known, so values that are not cost no stage. */
export class Alarms extends Construct {
  constructor(scope: Construct, id: string, alarms: Input<Record<string, Alarm>>) {
    super(scope, id);

    forEach(this, 'metric', token(alarms), (scope, alarm, name) => {
      return new CloudwatchMetricAlarm(scope, 'alarm', {
        alarmName: name,
        namespace: alarm.get('namespace'),
        metricName: alarm.get('metricName'),
        statistic: 'Sum',
        period: 300,
        evaluationPeriods: 1,
        comparisonOperator: 'GreaterThanThreshold',
        threshold: alarm.get('threshold'),
        alarmActions: [alarm.get('topicArn')],
      });
    });
  }
}
