<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <!-- The container asks for a login. The Guard filter decides what each role may do. -->
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>everything</web-resource-name>
      <url-pattern>/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>textspool-sender</role-name>
      <role-name>textspool-reader</role-name>
      <role-name>textspool-operator</role-name>
    </auth-constraint>
  </security-constraint>
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>open, or with credentials of their own</web-resource-name>
      <url-pattern>/health/live</url-pattern>
      <url-pattern>/health/ready</url-pattern>
      <url-pattern>/cgi-bin/sendsms</url-pattern>
      <url-pattern>/callbacks/*</url-pattern>
    </web-resource-collection>
  </security-constraint>
  <login-config>
    <auth-method>BASIC</auth-method>
    <realm-name>textspool</realm-name>
  </login-config>
  <security-role>
    <role-name>textspool-sender</role-name>
  </security-role>
  <security-role>
    <role-name>textspool-reader</role-name>
  </security-role>
  <security-role>
    <role-name>textspool-operator</role-name>
  </security-role>
  <!-- A browser takes a module or an image only with its right type, which not every server knows. -->
  <mime-mapping>
    <extension>js</extension>
    <mime-type>text/javascript</mime-type>
  </mime-mapping>
  <mime-mapping>
    <extension>svg</extension>
    <mime-type>image/svg+xml</mime-type>
  </mime-mapping>
  <welcome-file-list>
    <welcome-file>index.html</welcome-file>
  </welcome-file-list>
  <error-page>
    <location>/WEB-INF/refusal</location>
  </error-page>
</web-app>
