/* iRCCE's wait lists, which are linked lists in the program's memory. */
#include "_cgo_export.h"

void iRCCE_init_wait_list(iRCCE_WAIT_LIST *list) {
    if (list != NULL)
        *list = (iRCCE_WAIT_LIST){NULL, NULL};
}

static void add(gorcce_site at, char *name, iRCCE_WAIT_LIST *list, int type, void *request) {
    if (request == NULL)
        return;
    iRCCE_WAIT_LISTELEM *entry = list ? malloc(sizeof *entry) : NULL;
    if (entry == NULL) {
        gorcceNotAdded(at, name, list);
        return;
    }
    *entry = (iRCCE_WAIT_LISTELEM){.type = type, .req = request};
    *(list->first ? &list->last->next : &list->first) = entry;
    list->last = entry;
}

void iRCCE_add_send_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *send) {
    add(SITE, NAME, list, iRCCE_WAIT_LIST_SEND_TYPE, send);
}

void iRCCE_add_recv_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_RECV_REQUEST *receive) {
    add(SITE, NAME, list, iRCCE_WAIT_LIST_RECV_TYPE, receive);
}

void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *send, iRCCE_RECV_REQUEST *receive) {
    add(SITE, NAME, list, iRCCE_WAIT_LIST_SEND_TYPE, send);
    add(SITE, NAME, list, iRCCE_WAIT_LIST_RECV_TYPE, receive);
}

void gorcce_free(void *entry) { free(entry); }

int iRCCE_test_all(iRCCE_WAIT_LIST *list, int *finished) { return gorcceTestAll(SITE, list, finished); }

int iRCCE_wait_all(iRCCE_WAIT_LIST *list) { return gorcceWaitAll(SITE, list); }

int iRCCE_test_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive) {
    return gorcceTakeAny(SITE, list, send, receive, 0);
}

int iRCCE_wait_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive) {
    return gorcceTakeAny(SITE, list, send, receive, 1);
}
