const cloud = require('petlore-client')
const { toast } = require('../../feedback')

Component({
  data: { src: '' },

  methods: {
    onLoad() {
      cloud.pageUrl().then((src) => this.setData({ src }), toast)
    },
  },
})
