<?xml version="1.0" encoding="UTF-8"?>
<job id="textspool" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <!--
    Workers leave in good order whatever the trouble, so that each records what it has in flight.
    The step therefore completes, and its exit status decides how the job ends.
  -->
  <step id="drain" allow-start-if-complete="true">
    <listeners>
      <listener ref="textspoolListener"/>
    </listeners>
    <chunk checkpoint-policy="custom">
      <reader ref="textspoolReader">
        <properties>
          <property name="execution" value="#{partitionPlan['execution']}"/>
          <property name="shard" value="#{partitionPlan['shard']}"/>
        </properties>
      </reader>
      <processor ref="textspoolProcessor"/>
      <writer ref="textspoolWriter"/>
      <checkpoint-algorithm ref="textspoolCheckpoints"/>
      <skippable-exception-classes>
        <include class="org.textspool.job.ShelvedException"/>
      </skippable-exception-classes>
    </chunk>
    <partition>
      <mapper ref="textspoolMapper"/>
    </partition>
    <fail on="FAILED" exit-status="FAILED"/>
    <stop on="STOPPED" exit-status="STOPPED" restart="drain"/>
    <end on="COMPLETED_WITH_UNSENT" exit-status="COMPLETED_WITH_UNSENT"/>
    <end on="COMPLETED" exit-status="COMPLETED"/>
  </step>
</job>
