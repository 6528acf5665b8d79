package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import java.util.Optional;

/** Says how to reach an application's database. A user and a password that are not empty beat those of the {@code serverId}. */
public record DatabaseLogin(Location location, String url, Optional<String> serverId, String user, String password) {
    /** Returns the URL without credentials or options. */
    public String address() {
        return url.replaceFirst("//[^?]*@", "//").replaceFirst("[?;].*", "");
    }

    @Override
    public String toString() {
        return address();
    }
}
