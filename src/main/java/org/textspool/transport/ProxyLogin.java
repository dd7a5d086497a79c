package org.textspool.transport;

import org.apache.http.HttpHost;
import org.apache.http.auth.AuthSchemeProvider;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.CredentialsProvider;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.config.Lookup;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.impl.auth.BasicSchemeFactory;
import org.apache.http.impl.auth.DigestSchemeFactory;
import org.apache.http.impl.client.BasicCredentialsProvider;

/** The credentials in a proxy's URL, for answering its challenges. The gateway never gets them. */
final class ProxyLogin {
  private final CredentialsProvider credentials = new BasicCredentialsProvider();
  private final Lookup<AuthSchemeProvider> schemes =
      RegistryBuilder.<AuthSchemeProvider>create()
          .register("Basic", new BasicSchemeFactory())
          .register("Digest", new DigestSchemeFactory())
          .build();

  ProxyLogin(HttpHost proxy, Urls.Login login) {
    credentials.setCredentials(
        new AuthScope(proxy), new UsernamePasswordCredentials(login.user(), login.password()));
  }

  void offerTo(HttpClientContext context) {
    context.setCredentialsProvider(credentials);
    context.setAuthSchemeRegistry(schemes);
  }
}
