from formats.conftest import samples as samples
