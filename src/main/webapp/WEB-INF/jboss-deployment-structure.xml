<?xml version="1.0" encoding="UTF-8"?>
<jboss-deployment-structure>
  <deployment>
    <dependencies>
      <module name="org.jboss.resteasy.resteasy-client"/>
    </dependencies>
  </deployment>
</jboss-deployment-structure>
