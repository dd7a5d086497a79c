<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="wildfly">
    <configuration>
      <property name="jbossHome">${server.home}</property>
      <property name="javaVmArguments">-XX:TieredStopAtLevel=1 -Djboss.server.base.dir=${server.base} -Djboss.socket.binding.port-offset=20000</property>
      <property name="managementPort">29990</property>
      <property name="startupTimeoutInSeconds">180</property>
      <property name="outputToConsole">false</property>
    </configuration>
  </container>
  <container qualifier="liberty">
    <configuration>
      <property name="wlpHome">${server.home}</property>
      <property name="serverName">textspool</property>
      <property name="httpPort">${server.port}</property>
      <property name="javaVmArguments">-XX:TieredStopAtLevel=1</property>
      <property name="serverStartTimeout">180</property>
      <property name="appDeployTimeout">120</property>
      <property name="appUndeployTimeout">120</property>
      <property name="outputToConsole">false</property>
    </configuration>
  </container>
</arquillian>
