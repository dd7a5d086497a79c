<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <!-- Everything needs one of the two roles. The Guard filter keeps changes to the second. -->
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>everything</web-resource-name>
      <url-pattern>/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>textspool-reader</role-name>
      <role-name>textspool-operator</role-name>
    </auth-constraint>
  </security-constraint>
  <login-config>
    <auth-method>BASIC</auth-method>
    <realm-name>textspool</realm-name>
  </login-config>
  <security-role>
    <role-name>textspool-reader</role-name>
  </security-role>
  <security-role>
    <role-name>textspool-operator</role-name>
  </security-role>
  <welcome-file-list>
    <welcome-file>index.html</welcome-file>
  </welcome-file-list>
  <error-page>
    <location>/WEB-INF/refusal</location>
  </error-page>
</web-app>
