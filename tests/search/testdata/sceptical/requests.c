// What a program can see of its open requests.
#include "scene.h"

static iRCCE_RECV_REQUEST first, second;

static int open_one(iRCCE_RECV_REQUEST *r) { return iRCCE_irecv((char *)(r == &first ? &x : &y), sizeof x, 1, r); }
static int waited(int fails) { return iRCCE_irecv_wait(NULL) != iRCCE_SUCCESS || fails; }

static int at_once(void) { return me ? send_one() : waited(open_one(&first) == iRCCE_SUCCESS); }

static int first_at_once(void) {
    if (me) return send_one() || send_one();
    int a = open_one(&first), b = open_one(&second);
    return waited(a == iRCCE_SUCCESS && b != iRCCE_SUCCESS);
}

static int finished(void) {
    me ? send_one() : open_one(&first);
    RCCE_barrier(&RCCE_COMM_WORLD);
    return waited(first.finished);
}

static int source(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, iRCCE_ANY_SOURCE, &first);
    return waited(iRCCE_get_source(&first) != iRCCE_ANY_SOURCE);
}

static int reserved(void) {
    if (me) return send_one() || send_one();
    open_one(&first), open_one(&second);
    return waited(iRCCE_irecv_test(&second, NULL) == iRCCE_PENDING);
}

// Both requests are surely over, and the second on the list has ended first.
static int test_any(void) {
    if (me) send_one(), send_one();
    else open_one(&first), open_one(&second);
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (me) return 0;
    iRCCE_WAIT_LIST list;
    iRCCE_RECV_REQUEST *ended;
    iRCCE_init_wait_list(&list);
    iRCCE_add_recv_to_wait_list(&list, &second), iRCCE_add_recv_to_wait_list(&list, &first);
    iRCCE_test_any(&list, NULL, &ended);
    return waited(ended == &first);
}

// It ignores when its requests end, so that is no choice.
static int halo(void) {
    iRCCE_SEND_REQUEST send;
    for (int i = 0; i < 20; i++) {
        iRCCE_irecv((char *)&y, sizeof y, 1 - me, &first), iRCCE_isend((char *)&i, sizeof i, 1 - me, &send);
        iRCCE_isend_wait(&send), iRCCE_irecv_wait(&first);
    }
    return y != 19;
}

// The same, where the next call may leave the register of that result as it is.
static int listed(void) {
    iRCCE_SEND_REQUEST send;
    iRCCE_WAIT_LIST list;
    iRCCE_init_wait_list(&list);
    for (int i = 0; i < 20; i++) {
        iRCCE_isend((char *)&i, sizeof i, 1 - me, &send), iRCCE_irecv((char *)&y, sizeof y, 1 - me, &first);
        iRCCE_add_to_wait_list(&list, &send, &first), iRCCE_wait_all(&list);
    }
    return y != 19;
}

static int ended_at_once(void) {
    int mask = 0;
    for (int i = 0; i < 5; i++) {
        if (me) send_one();
        else mask |= (iRCCE_irecv((char *)&y, sizeof y, 1, &first) == iRCCE_SUCCESS) << i, iRCCE_irecv_wait(&first);
    }
    return mask == 0x15;
}

static int ended;
#define iRCCE_irecv(...) (ended = 2 * ended + (iRCCE_irecv(__VA_ARGS__) == iRCCE_SUCCESS))

static int ended_in_a_macro(void) {
    for (int i = 0; i < 5; i++) {
        if (me) {
            send_one();
            continue;
        }
        iRCCE_irecv((char *)&y, sizeof y, 1, &first);
        iRCCE_irecv_wait(&first);
    }
    return ended == 0x15;
}

#undef iRCCE_irecv

// A wildcard may have its sender as soon as it is open.
static int knows_its_sender(int by_field) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, iRCCE_ANY_SOURCE, &first);
    return waited((by_field ? first.source : iRCCE_get_source(&first)) == 1);
}

static int sender_by_call(void) { return knows_its_sender(0); }

static int sender_by_field(void) { return knows_its_sender(1); }

// The next five are for three UEs. Either of two messages may come last.
static int most_recent(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first), iRCCE_irecv((char *)&y, sizeof y, 2, &second);
    return waited(0) || iRCCE_get_source(NULL) < 0;
}

static int most_recent_alone(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&y, sizeof y, 2, &second);
    iRCCE_recv((char *)&x, sizeof x, 1);
    return waited(iRCCE_get_length() != sizeof x || iRCCE_get_source(NULL) != 1);
}

static int one_buffer(void) {
    if (me) return x = me, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first), iRCCE_irecv((char *)&x, sizeof x, 2, &second);
    return waited(0);
}

static int reads_early(void) {
    if (me) return x = me, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    int early = *(volatile int *)&x;
    RCCE_recv((char *)&y, sizeof y, 2);
    return waited(early != 0);
}

// It fails only if the message is already there.
static int finds_the_message(void) {
    if (me) return x = 7, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    return waited(*(volatile int *)&x == 7);
}

// It fails only if the message is not there yet.
static int finds_the_old_value(void) {
    iRCCE_SEND_REQUEST send;
    x = me ? 7 : 5;
    me ? iRCCE_isend((char *)&x, sizeof x, 0, &send) : iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    RCCE_barrier(&RCCE_COMM_WORLD);
    return me ? iRCCE_isend_wait(&send) : waited(*(volatile int *)&x == 5);
}

// It fails only if the message is half there.
static int finds_a_part(void) {
    static volatile char large[20000];
    if (me) return RCCE_send(memset((char *)large, 1, sizeof large), sizeof large, 0);
    iRCCE_irecv((char *)large, sizeof large, 1, &first);
    iRCCE_irecv_push();
    return waited(large[0] != large[sizeof large - 1]);
}

static int writes_early(void) {
    static volatile char data[20000];
    iRCCE_SEND_REQUEST request;
    if (me) return me == 2 ? send_one() : RCCE_recv((char *)data, sizeof data, 0) || data[sizeof data - 1];
    iRCCE_isend((char *)data, sizeof data, 1, &request);
    RCCE_recv((char *)&y, sizeof y, 2);
    data[sizeof data - 1] = 1;
    return iRCCE_isend_wait(&request);
}

static int any_length(int peeks) {
    static volatile int words[2];
    if (me) return RCCE_send((char *)words, sizeof words, 0);
    iRCCE_irecv((char *)words, iRCCE_ANY_LENGTH, 1, &first);
    int early = peeks ? words[1] : 0;
    return waited(early) || iRCCE_get_size(NULL, &first) != sizeof words;
}

static int any_length_early(void) { return any_length(1); }

static int any_length_late(void) { return any_length(0); }

static int parses_early(void) {
    static char text[8] = "7";
    if (me) return RCCE_send(text, sizeof text, 0);
    iRCCE_irecv(text, sizeof text, 1, &first);
    return waited(atoi(text) != 7);
}

static int changed(void) {
    iRCCE_SEND_REQUEST send;
    if (me) return iRCCE_isend((char *)&x, sizeof x, 0, &send), x = 0, iRCCE_isend_wait(&send);
    return RCCE_recv((char *)&x, sizeof x, 1);
}

// The sender may cancel after the probe, and then the length is never known.
static int length_of_a_cancelled(void) {
    iRCCE_SEND_REQUEST send;
    int sender, found = 0;
    if (me) return iRCCE_isend((char *)&x, sizeof x, 0, &send), iRCCE_isend_cancel(&send, &found), iRCCE_isend_wait(NULL);
    iRCCE_iprobe(1, &sender, &found);
    return found && iRCCE_recv((char *)&x, iRCCE_get_length(), 1);
}

static int test_for_a_cancelled(int by_ircce) {
    iRCCE_SEND_REQUEST send;
    int found = 0;
    if (me) iRCCE_isend((char *)&x, sizeof x, 0, &send), iRCCE_isend_cancel(&send, &found), iRCCE_isend_wait(NULL);
    else by_ircce ? iRCCE_srecv_test((char *)&x, sizeof x, iRCCE_ANY_SOURCE, &found) : RCCE_recv_test((char *)&x, sizeof x, 1, &found);
    return 0;
}

static int recv_test_cancelled(void) { return test_for_a_cancelled(0); }

static int srecv_test_cancelled(void) { return test_for_a_cancelled(1); }

int main(int argc, char **argv) {
    static const struct scene all[] = {
        {"at-once", at_once}, {"first-at-once", first_at_once}, {"finished", finished}, {"source", source},
        {"reserved", reserved}, {"test-any", test_any}, {"halo", halo}, {"listed", listed}, {"ended-at-once", ended_at_once},
        {"in-a-macro", ended_in_a_macro}, {"sender-by-call", sender_by_call}, {"sender-by-field", sender_by_field},
        {"most-recent", most_recent}, {"most-recent-alone", most_recent_alone}, {"one-buffer", one_buffer},
        {"reads-early", reads_early}, {"finds-the-message", finds_the_message}, {"finds-the-old-value", finds_the_old_value},
        {"finds-a-part", finds_a_part}, {"writes-early", writes_early}, {"any-length-early", any_length_early},
        {"any-length-late", any_length_late}, {"parses-early", parses_early}, {"changed", changed},
        {"length-of-a-cancelled", length_of_a_cancelled}, {"recv-test-cancelled", recv_test_cancelled},
        {"srecv-test-cancelled", srecv_test_cancelled}, {0},
    };
    return play(argc, argv, all);
}
