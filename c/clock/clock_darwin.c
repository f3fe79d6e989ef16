/* On macOS the C library's clocks stay the host's. */
void gorcce_link_clocks(void) {}
