<?xml version="1.0" encoding="UTF-8"?>
<!--
  Open Liberty for textspool. Beside this file go textspool.properties, users.xml and h2.jar, and
  the WAR goes into dropins/.
-->
<server description="textspool">
  <featureManager>
    <feature>appSecurity-5.0</feature>
    <feature>batch-2.1</feature>
    <feature>cdi-4.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>jsonb-3.0</feature>
    <feature>mpConfig-3.1</feature>
    <feature>restfulWS-3.1</feature>
    <feature>servlet-6.0</feature>
  </featureManager>

  <variable name="textspool.config" value="${server.config.dir}/textspool.properties"/>
  <variable name="http.port" defaultValue="9080"/>
  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="${http.port}" httpsPort="-1"/>

  <!-- Liberty notices a deleted WAR only afterwards, and the job still needs its classes to stop. -->
  <applicationManager autoExpand="true"/>

  <!-- A registry with the groups textspool-sender, -reader and -operator. Without one, nobody gets in. -->
  <include location="${server.config.dir}/users.xml" optional="true"/>
  <webAppSecurity singleSignonEnabled="false"/>

  <!--
    The schedule starts the job as no user. This opens the JobOperator to code in this server, and to
    nobody outside it unless you add the batchManagement feature.
  -->
  <authorization-roles id="com.ibm.ws.batch">
    <security-role name="batchAdmin">
      <special-subject type="EVERYONE"/>
    </security-role>
  </authorization-roles>

  <!-- Each worker is a thread of this pool, which otherwise grows only slowly. -->
  <executor coreThreads="100"/>

  <!-- The default job repository is in memory. Without WRITE_DELAY=0, H2 loses commits at a kill. -->
  <batchPersistence jobStoreRef="jobStore"/>
  <databaseStore id="jobStore" dataSourceRef="jobs" schema="PUBLIC"/>
  <dataSource id="jobs" type="javax.sql.XADataSource">
    <connectionManager maxPoolSize="120"/>
    <jdbcDriver javax.sql.XADataSource="org.h2.jdbcx.JdbcDataSource">
      <library>
        <file name="${server.config.dir}/h2.jar"/>
      </library>
    </jdbcDriver>
    <properties URL="jdbc:h2:file:${server.output.dir}/textspool-jobs;MODE=LEGACY;NON_KEYWORDS=VALUE;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE"/>
  </dataSource>
</server>
